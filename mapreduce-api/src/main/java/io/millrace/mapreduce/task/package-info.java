/** Runs the mappers, combiners, reducers and committers of both Hadoop APIs inside attempts. */
package io.millrace.mapreduce.task;
