/** Carries commands and reports between a jobtracker and its tasktrackers over Hadoop IPC. */
package io.millrace.cluster.control;
