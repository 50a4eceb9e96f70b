/** Jobs over a log of web visits, as users of Hadoop's clients and formats write them. */
package io.millrace.clients;
