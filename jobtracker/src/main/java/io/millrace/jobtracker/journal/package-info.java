/**
 * What a jobtracker keeps on disk, so that its successor can go on with its jobs.
 *
 * <p>The file starts with the bytes {@code MRJL} and the format's version as an int. Frames follow,
 * each with three ints: the length of its body, a CRC32C of that length, and one of the body. A
 * body is a list of entries that take effect together. An empty frame follows each sync, so that
 * damage to what was synced is not mistaken for an interrupted write.
 */
package io.millrace.jobtracker.journal;
