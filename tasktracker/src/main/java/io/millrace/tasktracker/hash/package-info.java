/** The hash of a key's bytes, and the one table that combining, aggregation and joins share. */
package io.millrace.tasktracker.hash;
