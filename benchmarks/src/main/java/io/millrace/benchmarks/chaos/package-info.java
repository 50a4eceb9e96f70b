/** Runs many small jobs on a cluster whose processes are being killed, and checks the promise. */
package io.millrace.benchmarks.chaos;
