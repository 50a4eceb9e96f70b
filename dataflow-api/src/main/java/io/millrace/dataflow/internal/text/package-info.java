/** Single values as text, for every format and folder name that holds text. */
package io.millrace.dataflow.internal.text;
