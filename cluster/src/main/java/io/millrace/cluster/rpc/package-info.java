/**
 * Calls over Hadoop IPC between holders of one secret.
 *
 * <p>Hadoop's token authentication turns a stranger away before it can send a call. Its client,
 * however, believes a server that claims to need no authentication. So each message also bears a
 * signature, which is checked before anything is decoded, and an answer's covers its request's.
 */
package io.millrace.cluster.rpc;
