/** One memory budget for a tasktracker, and the pages that go to disk when it is spent. */
package io.millrace.tasktracker.memory;
