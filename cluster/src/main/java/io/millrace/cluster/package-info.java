/** Starts trackers and connects them to each other. */
package io.millrace.cluster;
