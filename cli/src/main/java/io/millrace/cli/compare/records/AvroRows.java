package io.millrace.cli.compare.records;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.jspecify.annotations.Nullable;

/** An Avro data file's records as JSON. The first field counts as the key. */
final class AvroRows implements RowReader {
  private final DataFileStream<Object> records;

  AvroRows(InputStream in) throws IOException {
    records = new DataFileStream<>(in, new GenericDatumReader<>());
  }

  @Override
  public @Nullable Row next() {
    if (!records.hasNext()) {
      return null;
    }
    String json =
        new String(GenericData.get().toString(records.next()).getBytes(UTF_8), ISO_8859_1);
    return LineRows.split(json, json.indexOf(','));
  }

  @Override
  public void close() throws IOException {
    records.close();
  }
}
