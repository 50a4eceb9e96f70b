package io.millrace.cluster.standalone;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.cluster.content.ContentStore;
import io.millrace.core.codec.Codec;
import io.millrace.core.graph.Payload;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.fs.FileUtil;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * What the jobtracker keeps of its live and latest jobs that the scheduler has no use for. Each has
 * a record, its configuration and its tasks' output, in a file each. Safe for many threads.
 */
final class JobHistory {
  private static final int ENDED_JOBS = 1000;
  private static final long MAX_LOG_BYTES = 8 << 20;
  private static final Pattern FILE_NAME = Pattern.compile("\\w[\\w.-]*");
  private static final String RECORD = ".job";
  private static final String CONFIGURATION = ".xml.gz";
  private static final String LOG = ".log";

  /** The first byte of a record's file. */
  private static final byte FORMAT_VERSION = 1;

  private static final Codec<Submission> RECORDS = Codec.stored(Submission.class);

  /**
   * A job as it came in. It is stored, so it may gain components only at its end.
   *
   * @param token tells a repeated submission from another job with the same id
   * @param digests of the content that it needs while it runs
   */
  record Submission(
      String id,
      long token,
      String user,
      boolean growing,
      boolean inProcesses,
      List<String> digests) {}

  private final Path directory;
  private final Map<String, Submission> oldestFirst = new LinkedHashMap<>();
  private final Deque<String> ended = new ArrayDeque<>();

  JobHistory(Path directory) throws IOException {
    this.directory = Files.createDirectories(directory);
    File[] files = FileUtil.listFiles(directory.toFile());
    Arrays.sort(files, Comparator.comparingLong(File::lastModified));
    for (File file : files) {
      if (file.getName().endsWith(RECORD)) {
        load(file.toPath());
      }
    }
  }

  private void load(Path file) {
    try {
      byte[] bytes = Files.readAllBytes(file);
      if (bytes.length == 0 || bytes[0] != FORMAT_VERSION) {
        throw new IOException("it is empty, or of a format that this release does not know");
      }
      Submission job = RECORDS.decode(Arrays.copyOfRange(bytes, 1, bytes.length));
      oldestFirst.put(job.id, job);
    } catch (IOException e) {
      LoggerFactory.getLogger(JobHistory.class).warn("Skipping {}: {}", file, e.toString());
    }
  }

  synchronized List<Submission> all() {
    return List.copyOf(oldestFirst.values());
  }

  synchronized @Nullable Submission find(String job) {
    return oldestFirst.get(job);
  }

  void add(Submission job, Payload configuration) throws IOException {
    try (OutputStream out =
        new GZIPOutputStream(Files.newOutputStream(file(job.id, CONFIGURATION)))) {
      configuration.open().transferTo(out);
    }
    try (FileOutputStream out = new FileOutputStream(file(job.id, RECORD).toFile())) {
      out.write(FORMAT_VERSION);
      out.write(RECORDS.encode(job));
      out.getFD().sync();
    }
    synchronized (this) {
      oldestFirst.put(job.id, job);
    }
  }

  /** Lets the job be forgotten once enough others have ended. */
  synchronized void ended(String job) throws IOException {
    ended.remove(job);
    ended.add(job);
    if (ended.size() > ENDED_JOBS) {
      remove(ended.remove());
    }
  }

  synchronized void remove(String job) throws IOException {
    oldestFirst.remove(job);
    for (String suffix : List.of(LOG, CONFIGURATION, RECORD)) {
      Files.deleteIfExists(file(job, suffix));
    }
  }

  Payload configuration(String job) throws IOException {
    try (InputStream in = new GZIPInputStream(Files.newInputStream(file(job, CONFIGURATION)))) {
      return Payload.of(in.readAllBytes());
    }
  }

  synchronized void appendLog(String job, String worker, Payload text) throws IOException {
    File log = file(job, LOG).toFile();
    if (find(job) == null || log.length() >= MAX_LOG_BYTES) {
      return;
    }
    try (OutputStream out = new FileOutputStream(log, true)) {
      out.write(("==> " + worker + " <==\n").getBytes(UTF_8));
      text.open().transferTo(out);
      if (log.length() >= MAX_LOG_BYTES) {
        out.write("\nThe rest is only in the logs of the tasktrackers.\n".getBytes(UTF_8));
      }
    }
  }

  Payload readLog(String job, long offset) throws IOException {
    Path log = file(job, LOG);
    return Files.exists(log) ? ContentStore.readPiece(log, offset) : Payload.EMPTY;
  }

  private Path file(String job, String suffix) throws IOException {
    if (!FILE_NAME.matcher(job).matches()) {
      throw new IOException("'" + job + "' is no job id");
    }
    return directory.resolve(job + suffix);
  }
}
