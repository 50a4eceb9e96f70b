/** The jobtracker daemon: what stands between the scheduler and its port. */
package io.millrace.cluster.standalone;
