/** The operators of a program as a graph. Each knows how it is best run, given its inputs. */
package io.millrace.dataflow.internal.node;
