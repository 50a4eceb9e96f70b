/**
 * Runs Hadoop jobs whose outputs feed each other without writing the data between them. Start at
 * {@link io.millrace.mapreduce.workflow.Workflow}.
 */
package io.millrace.mapreduce.workflow;
