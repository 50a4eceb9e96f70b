/**
 * Reads and writes records as Parquet. The library parses metadata, decodes the rarer encodings and
 * writes files. Pages and the usual encodings are read here, so that a task holds one page of each
 * column, not a row group, and makes no object but those of the record.
 */
package io.millrace.dataflow.internal.parquet;
