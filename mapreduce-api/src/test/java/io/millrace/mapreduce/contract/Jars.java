package io.millrace.mapreduce.contract;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;

/** Builds the jars that tests ship. */
final class Jars {
  private Jars() {}

  static byte[] of(String entry, String text) throws IOException {
    return of(Map.of(entry, text.getBytes(UTF_8)));
  }

  /** A jar of classes from the tests' own class path. */
  static byte[] of(Class<?>... classes) throws IOException {
    Map<String, byte[]> entries = new TreeMap<>();
    for (Class<?> type : classes) {
      String name = type.getName().replace('.', '/') + ".class";
      entries.put(name, Resources.toByteArray(Resources.getResource(name)));
    }
    return of(entries);
  }

  private static byte[] of(Map<String, byte[]> entries) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JarOutputStream jar = new JarOutputStream(bytes)) {
      for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
        jar.putNextEntry(new JarEntry(entry.getKey()));
        jar.write(entry.getValue());
      }
    }
    return bytes.toByteArray();
  }
}
