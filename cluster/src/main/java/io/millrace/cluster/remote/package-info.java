/** A standalone cluster as its clients use it, and the calls that its jobtracker offers them. */
package io.millrace.cluster.remote;
