/** The contract between the engine and its sources and sinks. */
package io.millrace.dataflow.internal.io;
