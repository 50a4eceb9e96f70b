/** Gets pages from the attempts that produce them to the attempts that consume them. */
package io.millrace.tasktracker.exchange;
