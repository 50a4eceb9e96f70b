/** What all file formats share: listing, splitting, partition folders, compression, committing. */
package io.millrace.dataflow.internal.files;
