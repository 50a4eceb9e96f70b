/** TPC-H as the peers run it: the standard's queries, with its validation parameters. */
package io.millrace.peers.queries;
