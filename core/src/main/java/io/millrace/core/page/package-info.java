/** The one format of records in memory, on disk, on the network and on the Hadoop file system. */
package io.millrace.core.page;
