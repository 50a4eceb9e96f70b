/** A dataflow's growing job, and the actions that extend it, await it and commit its writes. */
package io.millrace.dataflow.internal.session;
