/** Operators that order elements, by handing their canonical bytes to the tasktracker's sort. */
package io.millrace.dataflow.internal.sort;
