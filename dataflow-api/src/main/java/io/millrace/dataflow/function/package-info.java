/**
 * The lambdas that operators take. They are serialized, so each task has its own copy of all that
 * they capture, and they may throw checked exceptions.
 */
package io.millrace.dataflow.function;
