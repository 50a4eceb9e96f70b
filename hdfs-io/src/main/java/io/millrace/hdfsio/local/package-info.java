/** Hadoop's local file system without its child processes, and with faster streams. */
package io.millrace.hdfsio.local;
