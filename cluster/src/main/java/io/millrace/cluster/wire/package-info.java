/** What the connections between processes have in common: their secret and their encoding. */
package io.millrace.cluster.wire;
