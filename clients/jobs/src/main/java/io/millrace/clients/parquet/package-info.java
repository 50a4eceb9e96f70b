/** Jobs on Parquet's formats. */
package io.millrace.clients.parquet;
