/** Jobs on Avro's formats, with Avro keys in the shuffle. */
package io.millrace.clients.avro;
