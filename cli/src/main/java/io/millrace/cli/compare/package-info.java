/**
 * The compare command, in three processes: a supervisor that prints the report, the driver with
 * Millrace in it, and stock Hadoop for one job at a time.
 */
package io.millrace.cli.compare;
