/** Runs the attempts that a jobtracker hands out, each on a thread of its own. */
package io.millrace.tasktracker;
