/** A Crunch pipeline. */
package io.millrace.clients.crunch;
