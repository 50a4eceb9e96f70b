package io.millrace.dataflow.internal.parquet;

import com.google.common.io.CountingOutputStream;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.files.FileWriter;
import io.millrace.dataflow.internal.io.TaskScope;
import io.millrace.dataflow.io.Compression;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Writes records as Parquet files. */
public final class ParquetFiles<T> implements FileWriter<T> {
  private static final long serialVersionUID = 1;
  private static final long LEAST_GROUP_BYTES = 64 << 10;
  private static final long MOST_GROUP_BYTES = 128 << 20;
  private static final long LEAST_PAGE_BYTES = 4 << 10;
  private static final long MOST_PAGE_BYTES = 1 << 20;

  /** A column's dictionary takes several times the bytes that the library counts for it. */
  private static final int PAGES_PER_COLUMN = 16;

  private static final int STATISTICS_BYTES = 256;

  private final Class<T> type;
  private final WriteOptions options;

  public ParquetFiles(Class<T> type, WriteOptions options) {
    this.type = type;
    this.options = options;
  }

  @Override
  public Class<T> type() {
    return type;
  }

  @Override
  public String extension() {
    return ".parquet";
  }

  @Override
  public boolean compressesItself() {
    return true;
  }

  @Override
  public void check(Set<String> omitted, @Nullable Compression compression) {
    codec(compression);
    GroupWriters.ofRows(type, omitted, options);
  }

  private static CompressionCodecName codec(@Nullable Compression compression) {
    return switch (compression == null ? Compression.SNAPPY : compression) {
      case NONE -> CompressionCodecName.UNCOMPRESSED;
      case SNAPPY -> CompressionCodecName.SNAPPY;
      case GZIP -> CompressionCodecName.GZIP;
      case LZ4 -> CompressionCodecName.LZ4_RAW;
      case ZSTD -> CompressionCodecName.ZSTD;
      case BZIP2 ->
          throw new DataflowException("Parquet has no BZIP2. Use SNAPPY, ZSTD, GZIP, LZ4 or NONE");
    };
  }

  @Override
  public Rows<T> open(
      OutputStream out, Set<String> omitted, @Nullable Compression compression, TaskScope scope)
      throws IOException {
    ValueWriter rows = GroupWriters.ofRows(type, omitted, options);
    int columns = ((MessageType) rows.field()).getColumns().size();
    long share = scope.memory() / columns / PAGES_PER_COLUMN;
    int pageBytes = (int) Math.max(LEAST_PAGE_BYTES, Math.min(MOST_PAGE_BYTES, share));
    ParquetWriter<Object> file =
        new Builder(out, rows)
            .withConf(new Configuration(false))
            .withCodecFactory(new PageCompression())
            .withCompressionCodec(codec(compression))
            .withRowGroupSize(
                Math.max(LEAST_GROUP_BYTES, Math.min(MOST_GROUP_BYTES, scope.memory() / 2)))
            .withPageSize(pageBytes)
            .withDictionaryPageSize(pageBytes)
            .withMinRowCountForPageSizeCheck(2)
            .withMaxRowCountForPageSizeCheck(1000)
            .withStatisticsTruncateLength(STATISTICS_BYTES)
            .build();
    return new Rows<>() {
      @Override
      public void write(T row) throws IOException {
        if (row == null) {
          throw new DataflowException("Parquet cannot hold a null in place of a whole row");
        }
        file.write(row);
      }

      @Override
      public void close() throws IOException {
        try (out) {
          file.close();
        }
      }
    };
  }

  private static final class Builder extends ParquetWriter.Builder<Object, Builder> {
    private final ValueWriter rows;

    Builder(OutputStream out, ValueWriter rows) {
      super(new OpenFile(out));
      this.rows = rows;
    }

    @Override
    protected Builder self() {
      return this;
    }

    @Override
    @SuppressWarnings("deprecation") // Deprecated, but abstract.
    protected WriteSupport<Object> getWriteSupport(Configuration conf) {
      return new WriteSupport<>() {
        private @Nullable RecordConsumer out;

        @Override
        public WriteContext init(Configuration unused) {
          return new WriteContext((MessageType) rows.field(), Map.of());
        }

        @Override
        public void prepareForWrite(RecordConsumer consumer) {
          out = consumer;
        }

        @Override
        public void write(Object row) {
          rows.content().write(row, Objects.requireNonNull(out));
        }
      };
    }
  }

  /** A stream that the sink has opened, and that the library leaves open. */
  private static final class OpenFile extends PositionOutputStream implements OutputFile {
    private final CountingOutputStream out;

    OpenFile(OutputStream out) {
      this.out = new CountingOutputStream(out);
    }

    @Override
    public PositionOutputStream create(long blockSize) {
      return this;
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSize) {
      return this;
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }

    @Override
    public long getPos() {
      return out.getCount();
    }

    @Override
    public void write(int value) throws IOException {
      out.write(value);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      out.write(bytes, offset, length);
    }
  }
}
