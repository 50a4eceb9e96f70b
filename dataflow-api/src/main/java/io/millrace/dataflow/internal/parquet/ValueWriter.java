package io.millrace.dataflow.internal.parquet;

import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.Type;

/** A field of a schema, and how a value that is not null goes into it. */
record ValueWriter(Type field, Content content) {
  interface Content {
    void write(Object value, RecordConsumer out);
  }
}
