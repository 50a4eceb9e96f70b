/**
 * Streams pages between tasktrackers over plain sockets.
 *
 * <p>Each side first proves that it has the secret, and then names its host, so that pages are
 * compressed only if they leave the server's. Then the client sends requests, one at a time. Every
 * item of an answer starts with a tag: first {@code OPENED}, then a {@code PAGE} with its frame or
 * a {@code WAITING} any number of times, and last {@code END} with the number of pages. If the
 * request asks for partitions ahead, then {@code OPENED}, the number of pages and each {@code PAGE}
 * follow for each of those, and {@code END} with the number of partitions. {@code FAILED} and a
 * message may take the place of any of these. A server holds one page at a time for each
 * connection, so a slow consumer fills only the socket buffers.
 */
package io.millrace.cluster.pages;
