/**
 * Operators that give a user's function all the values of a key or of a partition. However many
 * there are, they are streamed from a sort or read from a buffer that spills.
 */
package io.millrace.dataflow.internal.group;
