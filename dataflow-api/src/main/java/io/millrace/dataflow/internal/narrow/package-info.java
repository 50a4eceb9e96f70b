/** The steps that handle one element at a time, and those with which a stage ends. */
package io.millrace.dataflow.internal.narrow;
