package io.millrace.dataflow.internal.source;

import io.millrace.dataflow.io.Source;

/** A source whose elements the program has made up. Each of its splits gets a task. */
public interface InMemory<T> extends Source<T> {}
