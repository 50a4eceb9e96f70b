/**
 * Faults in a standalone cluster of real processes. A job either succeeds with records and counters
 * that a run without faults could have given, or fails, names the cause and writes no marker.
 *
 * <p>User code and a file system report each step to the test's {@code Gates}. A test holds one
 * step, causes its fault, and lets go. {@code FaultsSlowIT} runs all of them on one cluster.
 */
package io.millrace.cli.faults;
