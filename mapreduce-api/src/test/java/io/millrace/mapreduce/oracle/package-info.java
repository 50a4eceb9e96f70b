/** Jobs whose results on Millrace must equal those on stock Hadoop. */
package io.millrace.mapreduce.oracle;
