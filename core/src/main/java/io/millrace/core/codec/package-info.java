/** Turns the records of other packages into bytes, for the wire and for the journal. */
package io.millrace.core.codec;
