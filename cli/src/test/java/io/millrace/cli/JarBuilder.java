package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Builds a jar in memory. */
final class JarBuilder {
  private final Map<String, byte[]> entries = new LinkedHashMap<>();

  /** A jar whose manifest names the class. */
  static JarBuilder running(Class<?> main) throws IOException {
    return new JarBuilder()
        .add("META-INF/MANIFEST.MF", "Manifest-Version: 1.0\nMain-Class: " + main.getName() + "\n")
        .add(main);
  }

  JarBuilder add(Class<?> type) throws IOException {
    return add("", type);
  }

  JarBuilder add(String directory, Class<?> type) throws IOException {
    String name = type.getName().replace('.', '/') + ".class";
    return add(directory + name, Resources.toByteArray(Resources.getResource(name)));
  }

  JarBuilder add(String name, String text) {
    return add(name, text.getBytes(UTF_8));
  }

  JarBuilder add(String name, byte[] content) {
    entries.put(name, content);
    return this;
  }

  byte[] bytes() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
        zip.putNextEntry(new ZipEntry(entry.getKey()));
        zip.write(entry.getValue());
      }
    }
    return bytes.toByteArray();
  }
}
