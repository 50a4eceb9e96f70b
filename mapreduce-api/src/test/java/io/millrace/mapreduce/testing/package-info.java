/** Runs one job on stock Hadoop and on Millrace, for tests that compare the two. */
package io.millrace.mapreduce.testing;
