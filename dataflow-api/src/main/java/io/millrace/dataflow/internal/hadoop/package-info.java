/** Hadoop's formats, mappers and reducers, of both its APIs, as parts of a dataflow. */
package io.millrace.dataflow.internal.hadoop;
