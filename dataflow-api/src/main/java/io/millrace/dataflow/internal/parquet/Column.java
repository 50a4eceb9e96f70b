package io.millrace.dataflow.internal.parquet;

import io.millrace.core.bytes.Bytes;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.files.InputFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.jspecify.annotations.Nullable;

/** A cursor on the entries of one column: two levels each, and a value unless it is null. */
final class Column {
  /** The definition level after a row group's last entry. */
  private static final int ENDED = -1;

  private final InputFile file;
  private final Field field;
  private final ChunkPages pages;
  private final PageValues values;
  private final int fullDefinition;
  private final boolean repeats;
  private final Levels repetitions;
  private final Levels definitions;
  private long leftInChunk;
  private int leftInPage;
  private int repetition;
  private int definition;
  private long row;

  Column(InputFile file, Field field, ChunkPages pages) {
    this.file = file;
    this.field = field;
    this.pages = pages;
    values = new PageValues(field);
    fullDefinition = field.definition();
    repeats = field.repetition() > 0;
    repetitions = new Levels(ValuesType.REPETITION_LEVEL, field.repetition());
    definitions = new Levels(ValuesType.DEFINITION_LEVEL, field.definition());
  }

  Field field() {
    return field;
  }

  PageValues values() {
    return values;
  }

  int repetition() {
    return repetition;
  }

  /** Whether the current entry has this field, which is the column or lies above it. */
  boolean has(Field above) {
    return definition >= above.definition();
  }

  boolean hasValue() {
    return definition == fullDefinition;
  }

  /** Moves to a row group's first entry. */
  void begin(Footer.Group group) {
    ColumnChunk chunk = group.chunks().get(field.firstColumn());
    if (chunk.isSetCrypto_metadata()) {
      throw unreadable("is encrypted");
    } else if (chunk.isSetFile_path() && !chunk.file_path.isEmpty()) {
      throw unreadable("is kept in another file, " + chunk.file_path);
    } else if (!chunk.isSetMeta_data()) {
      throw unreadable("has no metadata");
    } else if (!PageCompression.reads(chunk.meta_data.codec)) {
      throw unreadable("is compressed with " + chunk.meta_data.codec);
    }
    row = group.firstRow() - 1;
    try {
      pages.begin(chunk.meta_data, file.length());
    } catch (IOException e) {
      throw damage(e);
    }
    values.forgetDictionary();
    leftInChunk = chunk.meta_data.num_values;
    leftInPage = 0;
    definition = 0;
    next();
  }

  void next() {
    try {
      if (leftInPage == 0 && !nextPage()) {
        return;
      }
      leftInPage--;
      if (repeats) {
        repetition = repetitions.next();
      }
      if (repetition == 0) {
        row++;
      }
      definition = definitions.next();
      if (definition == fullDefinition) {
        values.next();
      }
    } catch (UncheckedIOException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw damage(e);
    }
  }

  /** Moves past what is left of a row, which counts from 0 in the file. */
  void skipRow(long skipped) {
    while (row <= skipped) {
      next();
    }
  }

  /** Checks that the chunk had exactly its row group's rows. */
  void end() {
    if (definition != ENDED) {
      throw damage(new IOException("it has more rows than its row group"));
    }
  }

  private boolean nextPage() throws IOException {
    if (definition == ENDED) {
      throw new IOException("it has fewer rows than its row group");
    }
    while (leftInPage == 0) {
      if (leftInChunk <= 0) {
        repetition = 0;
        definition = ENDED;
        row++;
        return false;
      }
      open(pages.next());
    }
    if (leftInPage < 0) {
      throw new IOException("a page has a negative number of values");
    }
    leftInChunk -= leftInPage;
    return true;
  }

  private void open(PageHeader header) throws IOException {
    byte[] page = pages.bytes();
    int size = header.uncompressed_page_size;
    switch (header.type) {
      case DICTIONARY_PAGE ->
          values.readDictionary(page, size, header.dictionary_page_header.num_values);
      case DATA_PAGE -> {
        DataPageHeader data = header.data_page_header;
        leftInPage = data.num_values;
        int at = repetitions.begin(data.repetition_level_encoding, page, 0, size);
        at = definitions.begin(data.definition_level_encoding, page, at, size);
        values.begin(data.encoding, page, at, size, leftInPage);
      }
      case DATA_PAGE_V2 -> {
        DataPageHeaderV2 data = header.data_page_header_v2;
        leftInPage = data.num_values;
        int at = repetitions.beginRuns(page, 0, data.repetition_levels_byte_length, size);
        at = definitions.beginRuns(page, at, data.definition_levels_byte_length, size);
        values.begin(data.encoding, page, at, size, leftInPage);
      }
      case INDEX_PAGE -> {}
    }
  }

  private DataflowException unreadable(String reason) {
    return new DataflowException(
        file.name() + ": Millrace cannot read column " + field.path() + ", which " + reason);
  }

  private DataflowException damage(Exception cause) {
    return new DataflowException(
        file.name()
            + " is damaged in column "
            + field.path()
            + ", near row "
            + (row + 1)
            + ": "
            + cause.getMessage(),
        cause);
  }

  /** One kind of level in the current page. Each way to begin returns where the levels end. */
  private final class Levels {
    private final ValuesType kind;
    private final int width;
    private final Runs runs = new Runs();
    private @Nullable ValuesReader obsolete;

    Levels(ValuesType kind, int highest) {
      this.kind = kind;
      width = Integer.SIZE - Integer.numberOfLeadingZeros(highest);
    }

    int begin(Encoding encoding, byte[] page, int from, int size) throws IOException {
      if (width == 0) {
        return beginRuns(page, from, 0, size);
      } else if (encoding == Encoding.RLE) {
        int length = (int) Bytes.getLittleEndianLong(page, from);
        return beginRuns(page, from + Integer.BYTES, length, size);
      }
      var in = ByteBufferInputStream.wrap(ByteBuffer.wrap(page, from, size - from));
      obsolete = PageValues.libraryReader(field, encoding, kind);
      obsolete.initFromPage(leftInPage, in);
      return size - in.available();
    }

    int beginRuns(byte[] page, int from, int length, int size) throws IOException {
      if (length < 0 || length > size - from) {
        throw new IOException("levels run past the end of their page");
      }
      obsolete = null;
      runs.begin(page, from, from + length, width);
      return from + length;
    }

    int next() {
      return obsolete == null ? runs.next() : obsolete.readInteger();
    }
  }
}
