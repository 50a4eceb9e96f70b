package io.millrace.dataflow;

import java.io.Serializable;

/** A key and a value. Either may be null. */
public record Pair<K, V>(K key, V value) implements Serializable {}
