/** Unsynchronized reading and writing of byte arrays. */
package io.millrace.core.bytes;
