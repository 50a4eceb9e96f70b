/**
 * Hash aggregation. An aggregate is shipped as a {@code Recipe}, which opens a {@code Fold} in each
 * task. A {@code GroupTable} holds each key's state, in front of the key in an arena.
 *
 * <p>A stored record is a canonical key and the state as its fold writes it.
 */
package io.millrace.dataflow.internal.aggregate;
