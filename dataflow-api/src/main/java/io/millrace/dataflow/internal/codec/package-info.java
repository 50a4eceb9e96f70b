/** Turns users' values into bytes and back, with no type hints and no registration. */
package io.millrace.dataflow.internal.codec;
