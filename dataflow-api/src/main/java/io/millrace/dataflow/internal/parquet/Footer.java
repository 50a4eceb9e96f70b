package io.millrace.dataflow.internal.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.millrace.core.bytes.Bytes;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.files.InputFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;

/** A file's schema, and those of its row groups that have rows. */
record Footer(Field schema, List<Group> groups) {
  private static final String MAGIC = "PAR1";
  private static final String ENCRYPTED_MAGIC = "PARE";
  private static final int MAGIC_BYTES = 4;
  private static final int TAIL_BYTES = Integer.BYTES + MAGIC_BYTES;

  /** A row group, of which the first byte is at {@code start}. Rows count from 0 in the file. */
  record Group(long start, long firstRow, long rows, List<ColumnChunk> chunks) {}

  static Footer read(InputFile file, FSDataInputStream in) throws IOException {
    long length = file.length();
    if (length < MAGIC_BYTES + TAIL_BYTES) {
      throw refusal(file, "is not a Parquet file: it has only " + length + " bytes");
    }
    byte[] tail = new byte[TAIL_BYTES];
    in.readFully(length - TAIL_BYTES, tail);
    String magic = new String(tail, Integer.BYTES, MAGIC_BYTES, ISO_8859_1);
    if (magic.equals(ENCRYPTED_MAGIC)) {
      throw refusal(file, "is encrypted, and Millrace cannot decrypt Parquet");
    } else if (!magic.equals(MAGIC)) {
      in.readFully(0, tail);
      throw refusal(
          file,
          new String(tail, ISO_8859_1).startsWith(MAGIC)
              ? "is truncated or still being written: it starts as Parquet, but has no footer"
              : "is not a Parquet file");
    }
    int size = Integer.reverseBytes(Bytes.getInt(tail, 0));
    if (size <= 0 || size > length - MAGIC_BYTES - TAIL_BYTES) {
      throw refusal(file, "is damaged: its footer cannot be " + size + " bytes long");
    }
    byte[] bytes = new byte[size];
    in.readFully(length - TAIL_BYTES - size, bytes);
    try {
      return of(Util.readFileMetaData(new ByteArrayInputStream(bytes)), length);
    } catch (IOException | RuntimeException e) {
      throw new DataflowException(file.name() + " has a damaged Parquet footer: " + e, e);
    }
  }

  private static Footer of(FileMetaData metadata, long length) throws IOException {
    Field schema = Field.root(metadata.schema);
    List<Group> groups = new ArrayList<>();
    long rows = 0;
    for (RowGroup group : metadata.row_groups) {
      if (group.num_rows == 0) {
        continue;
      }
      long start = start(group.columns.get(0).meta_data);
      if (group.num_rows < 0 || group.columns.size() != schema.columns()) {
        throw new IOException("a row group does not match the schema");
      } else if (start < 0 || start >= length) {
        throw new IOException("a row group lies outside the file");
      }
      groups.add(new Group(start, rows, group.num_rows, group.columns));
      rows += group.num_rows;
    }
    groups.sort(Comparator.comparingLong(Group::start));
    return new Footer(schema, groups);
  }

  /** Some writers give a dictionary offset of 0 where there is no dictionary. */
  static long start(ColumnMetaData chunk) {
    long dictionary = chunk.dictionary_page_offset;
    return dictionary > 0 && dictionary < chunk.data_page_offset
        ? dictionary
        : chunk.data_page_offset;
  }

  private static DataflowException refusal(InputFile file, String reason) {
    return new DataflowException(file.name() + " " + reason);
  }
}
