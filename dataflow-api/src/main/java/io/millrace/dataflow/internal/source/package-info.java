/** The sources that read no files. */
package io.millrace.dataflow.internal.source;
