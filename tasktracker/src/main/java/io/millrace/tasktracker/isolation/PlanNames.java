package io.millrace.tasktracker.isolation;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringTokenizer;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.task.JobContextImpl;

/**
 * Finds the class names in serialized Java objects that a job carries in its settings or its cache
 * files, without deserializing any. It errs towards too many names.
 */
final class PlanNames {
  private static final String STREAM_MAGIC = "\u00ac\u00ed";

  /** How a serialized object begins in Base64, plain, gzipped or deflated at any level. */
  private static final NameList ENCODED = new NameList("rO0AB H4sI eA eF eJ eN");

  private final Set<String> words = new HashSet<>();

  private PlanNames() {}

  /** Internal names. */
  static Set<String> of(Configuration job, List<Map.Entry<String, String>> settings)
      throws IOException {
    PlanNames plan = new PlanNames();
    for (Map.Entry<String, String> setting : settings) {
      plan.addText(setting.getValue());
    }
    URI[] cached = JobContextImpl.getCacheFiles(job);
    for (URI file : cached == null ? new URI[0] : cached) {
      plan.addFile(new Path(file.getScheme(), file.getAuthority(), file.getPath()), job);
    }
    return plan.classNames();
  }

  /** A word that ends in a dot may be a package that the plan imports. */
  private Set<String> classNames() {
    List<String> packages = words.stream().filter(word -> word.endsWith(".")).toList();
    Set<String> names = new HashSet<>();
    for (String word : words) {
      if (ConfiguredClasses.looksLikeClass(word)) {
        names.add(word.replace('.', '/'));
        for (String prefix : packages) {
          names.add((prefix + word).replace('.', '/'));
        }
      }
    }
    return names;
  }

  private void addFile(Path file, Configuration job) throws IOException {
    if (file.getName().endsWith(".jar") || file.getName().equals("*")) {
      return;
    }
    FileSystem files = file.getFileSystem(job);
    if (files.getFileStatus(file).isFile()) {
      try (InputStream in = files.open(file)) {
        addObject(in);
      }
    }
  }

  private void addText(String text) {
    StringTokenizer tokens = new StringTokenizer(text, ConfiguredClasses.SEPARATORS);
    while (tokens.hasMoreTokens()) {
      String word = tokens.nextToken();
      if (words.add(word) && ENCODED.matches(word)) {
        addEncoded(word);
      }
    }
  }

  private void addEncoded(String word) {
    try {
      InputStream bytes = new ByteArrayInputStream(Base64.getDecoder().decode(word));
      try (InputStream in =
          switch (word.charAt(0)) {
            case 'e' -> new InflaterInputStream(bytes);
            case 'H' -> new GZIPInputStream(bytes);
            default -> bytes;
          }) {
        addObject(in);
      }
    } catch (IllegalArgumentException | IOException justAWord) {
      // It only began as an encoded object does.
    }
  }

  /** Class names and strings alike follow their length, of two bytes. */
  private void addObject(InputStream in) throws IOException {
    if (!new String(in.readNBytes(STREAM_MAGIC.length()), ISO_8859_1).equals(STREAM_MAGIC)) {
      return;
    }
    String bytes = new String(in.readAllBytes(), ISO_8859_1);
    int textEnd = bytes.length();
    for (int start = bytes.length() - 1; start >= 2; start--) {
      if (!isText(bytes.charAt(start))) {
        textEnd = start;
      }
      int end = start + (bytes.charAt(start - 2) << 8 | bytes.charAt(start - 1));
      // In the midst of a long text, any two letters would pass for a length.
      boolean framed =
          start < 4
              || !isText(bytes.charAt(start - 2))
              || !isText(bytes.charAt(start - 1))
              || bytes.charAt(start - 3) == 't';
      if (end > start && end <= textEnd && framed) {
        addText(bytes.substring(start, end));
      }
    }
  }

  private static boolean isText(char letter) {
    return letter >= ' ' || letter == '\n' || letter == '\r';
  }
}
