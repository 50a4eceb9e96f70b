/** Makes and takes apart users' records, without reflection or boxing for each one. */
package io.millrace.dataflow.internal.record;
