/**
 * The contract between a task and the operators that are fused in it.
 *
 * <p>An element is a key and a value; the key is null in a dataset that has none. In a page, its
 * key is in the codec's canonical form, or empty if there is none, and its value in the plain form.
 */
package io.millrace.dataflow.internal.step;
