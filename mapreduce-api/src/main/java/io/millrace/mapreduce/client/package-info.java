/** Millrace as Hadoop's client library sees it: what a submitted job becomes, and its status. */
package io.millrace.mapreduce.client;
