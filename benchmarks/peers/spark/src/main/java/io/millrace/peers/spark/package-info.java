/** The dataflow workloads on Spark, once in SQL and once on RDDs. */
package io.millrace.peers.spark;
