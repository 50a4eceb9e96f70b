/** A function for Pig scripts. */
package io.millrace.clients.pig;
