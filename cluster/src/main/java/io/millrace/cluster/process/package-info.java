/** Gives a job tasktracker processes of its own, and sees that none of them outlives it. */
package io.millrace.cluster.process;
