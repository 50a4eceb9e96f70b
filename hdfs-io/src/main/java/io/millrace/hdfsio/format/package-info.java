/**
 * Faster twins of the readers and writers of Hadoop's text and SequenceFile formats. A twin has one
 * core, which serves both MapReduce APIs and any file system.
 */
package io.millrace.hdfsio.format;
