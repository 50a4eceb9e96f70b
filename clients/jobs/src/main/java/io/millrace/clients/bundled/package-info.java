/** A job that brings other versions of libraries that Hadoop has. */
package io.millrace.clients.bundled;
