package io.millrace.dataflow.internal.ship;

import io.millrace.hdfsio.pages.ExchangeDirectory;
import java.io.Closeable;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** One thread's access to the files of a job's parcels. */
public final class JobDepot implements Parcel.Depot, Closeable {
  private final String path;
  private final Configuration conf;
  private @Nullable ExchangeDirectory directory;

  public JobDepot(String path, Configuration conf) {
    this.path = path;
    this.conf = conf;
  }

  @Override
  public ExchangeDirectory directory() throws IOException {
    if (directory == null) {
      directory = new ExchangeDirectory(path, conf);
    }
    return directory;
  }

  @Override
  public void close() {
    if (directory != null) {
      IOUtils.closeStream(directory);
    }
  }
}
