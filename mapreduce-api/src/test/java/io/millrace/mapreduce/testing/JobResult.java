package io.millrace.mapreduce.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/**
 * What a job left behind.
 *
 * @param files the lines of each output file by relative name, decompressed, one character a byte.
 *     A SequenceFile has a line for each record.
 */
public record JobResult(SortedMap<String, List<String>> files, Counters counters) {
  private static final Set<TaskCounter> RECORD_COUNTERS =
      EnumSet.of(
          TaskCounter.MAP_INPUT_RECORDS,
          TaskCounter.MAP_OUTPUT_RECORDS,
          TaskCounter.MAP_OUTPUT_BYTES,
          TaskCounter.COMBINE_INPUT_RECORDS,
          TaskCounter.COMBINE_OUTPUT_RECORDS,
          TaskCounter.REDUCE_INPUT_GROUPS,
          TaskCounter.REDUCE_INPUT_RECORDS,
          TaskCounter.REDUCE_OUTPUT_RECORDS);

  public static JobResult of(Job job) throws IOException {
    return of(job, job.getCounters());
  }

  /** For a job that another process ran. */
  public static JobResult of(Job job, Counters counters) throws IOException {
    SortedMap<String, List<String>> files = new TreeMap<>();
    collect(FileOutputFormat.getOutputPath(job), "", job.getConfiguration(), files);
    return new JobResult(files, counters);
  }

  public long counter(Enum<?> name) {
    return counters.findCounter(name).getValue();
  }

  /** The lines of all files, in the order of their names. */
  public List<String> lines() {
    return files.values().stream().flatMap(List::stream).map(StringUtils::chomp).toList();
  }

  /** For jobs whose output has an order that Hadoop leaves open. */
  public JobResult withSortedLines() {
    SortedMap<String, List<String>> sorted = new TreeMap<>();
    files.forEach((name, lines) -> sorted.put(name, lines.stream().sorted().toList()));
    return new JobResult(sorted, counters);
  }

  /** Requires equal files, and equal record counters but for those that are {@code open}. */
  public void assertSameAs(JobResult expected, TaskCounter... open) {
    assertThat(files.keySet()).as("output files").isEqualTo(expected.files.keySet());
    expected.files.forEach((name, lines) -> assertSameLines(name, files.get(name), lines));
    for (TaskCounter name : RECORD_COUNTERS) {
      if (!Arrays.asList(open).contains(name)) {
        assertThat(counter(name)).as(name.name()).isEqualTo(expected.counter(name));
      }
    }
  }

  /** Shows the first difference only, as files may be long. */
  private static void assertSameLines(String name, List<String> actual, List<String> expected) {
    for (int i = 0; i < Math.min(actual.size(), expected.size()); i++) {
      if (!actual.get(i).equals(expected.get(i))) {
        assertThat(actual.get(i)).as("line %d of %s", i + 1, name).isEqualTo(expected.get(i));
      }
    }
    assertThat(actual.size()).as("lines of %s", name).isEqualTo(expected.size());
  }

  private static void collect(
      Path directory, String prefix, Configuration conf, Map<String, List<String>> files)
      throws IOException {
    for (FileStatus entry : directory.getFileSystem(conf).listStatus(directory)) {
      String name = prefix + entry.getPath().getName();
      if (entry.isDirectory()) {
        files.put(name + "/", List.of());
        collect(entry.getPath(), name + "/", conf, files);
      } else {
        files.put(name, read(entry.getPath(), conf));
      }
    }
  }

  private static List<String> read(Path file, Configuration conf) throws IOException {
    CompressionCodec codec = new CompressionCodecFactory(conf).getCodec(file);
    String text;
    try (InputStream raw = file.getFileSystem(conf).open(file);
        InputStream in = codec == null ? raw : codec.createInputStream(raw)) {
      text = new String(in.readAllBytes(), ISO_8859_1);
    }
    if (text.startsWith("SEQ\6")) {
      return records(file, conf);
    }
    List<String> lines = new ArrayList<>();
    for (int start = 0, end; start < text.length(); start = end) {
      int newline = text.indexOf('\n', start);
      end = newline < 0 ? text.length() : newline + 1;
      lines.add(text.substring(start, end));
    }
    return lines;
  }

  private static List<String> records(Path file, Configuration conf) throws IOException {
    List<String> records = new ArrayList<>();
    try (var reader = new SequenceFile.Reader(conf, SequenceFile.Reader.file(file))) {
      for (Object key = reader.next((Object) null); key != null; key = reader.next((Object) null)) {
        records.add(key + "\t" + reader.getCurrentValue((Object) null));
      }
    }
    return records;
  }
}
