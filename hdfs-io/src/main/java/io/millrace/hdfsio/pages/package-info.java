/**
 * The pages of a materialized edge: one indexed file for each producing attempt.
 *
 * <p>A file holds page frames in the order written. Then comes a list for each partition: its
 * number and its count of pages as ints, each frame's position as a long, and a CRC32C of all that.
 * Then come the position of each list and of the last one's end as longs, and last a trailer of two
 * ints: the number of partitions, and a mark that ends in the format's version.
 */
package io.millrace.hdfsio.pages;
