/**
 * Runs a reduce or map together with the mappers of later jobs in one task. Public only so that the
 * planner and the tasktracker can reach it; not for programs.
 */
package io.millrace.mapreduce.workflow.fused;
