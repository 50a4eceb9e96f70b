/** The tasktracker daemon, which outlives jobs and jobtrackers with its classes loaded. */
package io.millrace.cluster.worker;
