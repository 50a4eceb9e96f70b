package io.millrace.clients;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.SequenceFile;
import org.apache.parquet.avro.AvroParquetReader;
import org.apache.parquet.io.LocalInputFile;

/** Reads what a job wrote as records, since the binary formats hold random marks. */
final class Outputs {
  private Outputs() {}

  /** The records of each part file, by name. */
  static Map<String, List<String>> parts(Path directory) throws IOException {
    Map<String, List<String>> parts = new TreeMap<>();
    try (var files = Files.newDirectoryStream(directory, "part-*")) {
      for (Path file : files) {
        parts.put(file.getFileName().toString(), records(file));
      }
    }
    assertThat(parts).as("the part files of %s", directory).isNotEmpty();
    return parts;
  }

  /** The records of one part file after another. */
  static List<String> all(Path directory) throws IOException {
    return parts(directory).values().stream().flatMap(List::stream).toList();
  }

  private static List<String> records(Path file) throws IOException {
    String bytes = Files.readString(file, ISO_8859_1);
    List<String> records = new ArrayList<>();
    if (bytes.startsWith("Obj\1")) {
      try (var reader = new DataFileReader<>(file.toFile(), new GenericDatumReader<>())) {
        reader.forEach(record -> records.add(record.toString()));
      }
    } else if (bytes.startsWith("PAR1")) {
      try (var reader = AvroParquetReader.genericRecordReader(new LocalInputFile(file))) {
        for (Object record = reader.read(); record != null; record = reader.read()) {
          records.add(record.toString());
        }
      }
    } else if (bytes.startsWith("SEQ")) {
      var path = SequenceFile.Reader.file(new org.apache.hadoop.fs.Path(file.toUri()));
      try (var reader = new SequenceFile.Reader(new Configuration(), path)) {
        for (Object key = reader.next((Object) null); key != null; key = reader.next(key)) {
          records.add(key + "\t" + reader.getCurrentValue((Object) null));
        }
      }
    } else {
      bytes.lines().forEach(records::add);
    }
    return records;
  }
}
