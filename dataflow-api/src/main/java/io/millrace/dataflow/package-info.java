/** Typed datasets and their operators. A program starts at {@code Dataflow}. */
package io.millrace.dataflow;
