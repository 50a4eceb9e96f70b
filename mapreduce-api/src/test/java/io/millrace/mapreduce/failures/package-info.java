/** Jobs that meet bad input, faulty user code, full disks and kills. */
package io.millrace.mapreduce.failures;
