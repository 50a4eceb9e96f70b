package io.millrace.clients;

import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.hadoop.io.Text;

/** Visits as Avro's generic records. */
public final class VisitRecords {
  public static final Schema SCHEMA =
      SchemaBuilder.record("Visit")
          .fields()
          .requiredString("user")
          .requiredString("page")
          .requiredInt("seconds")
          .endRecord();

  private VisitRecords() {}

  public static GenericRecord parse(Text line) {
    Visit visit = Visit.parse(line.toString());
    GenericRecord record = new GenericData.Record(SCHEMA);
    record.put("user", visit.user());
    record.put("page", visit.page());
    record.put("seconds", visit.seconds());
    return record;
  }
}
