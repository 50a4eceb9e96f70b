/** Compares two outputs of a job in bounded memory, and tells open order from real differences. */
package io.millrace.cli.compare.records;
