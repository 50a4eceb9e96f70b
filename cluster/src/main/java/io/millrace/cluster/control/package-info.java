/**
 * Carries commands and reports between a jobtracker and its tasktrackers.
 *
 * <p>A tasktracker joins, and then keeps one call open for commands and at most one for reports.
 * Both are numbered, so a call whose answer was lost is simply made again. The call for commands is
 * also the heartbeat: the jobtracker gives a tasktracker up after a timeout without one, and the
 * tasktracker's own lease, which counts from when it sent an answered call, ends before that.
 */
package io.millrace.cluster.control;
