/** What a task of a dataflow does: it reads its partitions through a chain of fused operators. */
package io.millrace.dataflow.internal.run;
