/**
 * Seven TPC-H queries with the standard's validation parameters. Each declares records with only
 * the columns that it needs, so the others are never parsed.
 */
package io.millrace.examples.tpch;
