/**
 * Streams pages between tasktrackers over plain sockets.
 *
 * <p>Each side first proves that it has the secret. Then the client sends requests, one at a time.
 * Every item of an answer starts with a tag: first {@code OPENED}, then a {@code PAGE} with its
 * frame or a {@code WAITING} any number of times, and last {@code END} with the number of pages.
 * {@code FAILED} and a message may take the place of any of these. A server holds one page at a
 * time for each connection, so a slow consumer fills only the socket buffers.
 */
package io.millrace.cluster.pages;
