/**
 * Decides what runs where, and what a failure leads to.
 *
 * <p>{@link io.millrace.jobtracker.JobTrackerService} feeds events, on one thread, to {@code
 * Scheduler}, a state machine without I/O that answers through {@code Effects}. A {@code Job} steps
 * through its {@code JobPhases}. In its {@code GraphRun}, {@code Endings} judges how attempts end,
 * {@code Lineage} withdraws what they void, {@code Demand} works out what must run, and {@code
 * Retention} what can be dropped. {@code Growth} serves the client of a growing job. {@code
 * FairShare} picks the job for a free slot, and its {@code Dispatch} the task and the worker.
 * {@code Ledger} notes what has changed, and {@code JournaledScheduler} writes that before any
 * effect.
 */
package io.millrace.jobtracker;
