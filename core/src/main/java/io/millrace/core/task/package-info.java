/** The contract between a tasktracker and the programs it runs. */
package io.millrace.core.task;
