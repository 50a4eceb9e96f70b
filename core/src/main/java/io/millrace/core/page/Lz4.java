package io.millrace.core.page;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import net.jpountz.lz4.LZ4Factory;

/** Loads the library only in a job that compresses. */
final class Lz4 {
  static final LZ4Factory FACTORY = LZ4Factory.fastestInstance();

  static {
    deleteUnpackedCopy();
  }

  private Lz4() {}

  /**
   * The library unpacks its native code to a temporary file, which a killed process would leave.
   */
  private static void deleteUnpackedCopy() {
    try {
      for (String mapping : Files.readAllLines(Path.of("/proc/self/maps"), ISO_8859_1)) {
        File file = new File(mapping.substring(Math.max(0, mapping.indexOf('/'))));
        if (file.getName().matches("liblz4-java-\\d+\\.so")) {
          file.delete();
        }
      }
    } catch (IOException notLinux) {
      // The library removes old copies when it is next loaded.
    }
  }
}
