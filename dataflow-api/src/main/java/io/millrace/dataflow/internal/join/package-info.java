/**
 * Joins of an operator's input with its side. Either may be the user's left dataset. Keys match if
 * their canonical bytes are equal, so null matches null.
 */
package io.millrace.dataflow.internal.join;
