/**
 * Decides what runs where, and what a failure leads to.
 *
 * <p>{@link io.millrace.jobtracker.JobTrackerService} is the only class with a thread. It feeds
 * events to {@code Scheduler}, a state machine without I/O that answers through {@code Effects}. A
 * {@code Job} steps through its lifecycle, its {@code GraphRun} judges how attempts end, {@code
 * Lineage} withdraws what they void, {@code Demand} works out what must run, and {@code Retention}
 * what can be dropped. {@code Growth} serves the client of a growing job. {@code FairShare} picks
 * the job for a free slot, and {@code Placement} the task and the worker.
 */
package io.millrace.jobtracker;
