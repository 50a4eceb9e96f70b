/** Shows plans and rows to people. */
package io.millrace.dataflow.internal.explain;
