/** The dataflow workloads on Flink in batch mode: TPC-H in SQL, and the others on DataStreams. */
package io.millrace.peers.flink;
