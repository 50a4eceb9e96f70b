/** Private local directories, and the removal of those that killed processes left. */
package io.millrace.cluster.scratch;
