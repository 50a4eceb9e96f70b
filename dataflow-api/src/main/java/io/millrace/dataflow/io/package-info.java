/** Where datasets come from and where they go: files in several formats, and Hadoop's formats. */
package io.millrace.dataflow.io;
