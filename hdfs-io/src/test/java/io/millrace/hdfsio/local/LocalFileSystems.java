package io.millrace.hdfsio.local;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;

/** The file system under test and its oracle, and a way to compare what they do. */
final class LocalFileSystems {
  private static final java.net.URI ROOT = java.net.URI.create("file:///");

  private LocalFileSystems() {}

  static LocalFileSystem stock(String... settings) throws IOException {
    return start(new LocalFileSystem(), settings);
  }

  static FastLocalFileSystem fast(String... settings) throws IOException {
    return start(new FastLocalFileSystem(), settings);
  }

  private static <T extends LocalFileSystem> T start(T fs, String... settings) throws IOException {
    Configuration conf = new Configuration(false);
    for (int i = 0; i < settings.length; i += 2) {
      conf.set(settings[i], settings[i + 1]);
    }
    fs.setConf(conf);
    fs.initialize(ROOT, conf);
    return fs;
  }

  /** The result of a call, or the class of what it threw. */
  static Object outcome(Callable<?> call) {
    try {
      return call.call();
    } catch (Exception e) {
      return e.getClass();
    }
  }

  static Path write(FileSystem fs, Path path, byte[] content) throws IOException {
    try (OutputStream out = fs.create(path)) {
      out.write(content);
    }
    return path;
  }

  static byte[] read(FileSystem fs, Path path) throws IOException {
    try (InputStream in = fs.open(path)) {
      return in.readAllBytes();
    }
  }
}
