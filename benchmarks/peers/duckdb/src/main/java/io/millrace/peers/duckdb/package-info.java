/** The dataflow workloads on DuckDB, through JDBC. */
package io.millrace.peers.duckdb;
