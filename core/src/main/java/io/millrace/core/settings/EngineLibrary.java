package io.millrace.core.settings;

import org.jspecify.annotations.Nullable;

/**
 * What Millrace puts on the class path and a Hadoop installation lacks. A job's own copy of any of
 * these comes first. Libraries that are relocated, as Parquet is, need no entry.
 */
public enum EngineLibrary {
  LZ4("lz4-java", "net/jpountz/", "lz4/LZ4Factory"),
  ASM("asm-", "org/objectweb/asm/", "ClassReader"),
  PICOCLI("picocli", "picocli/", "CommandLine"),
  JSPECIFY("jspecify", "org/jspecify/", "annotations/Nullable"),
  EXAMPLES("millrace-examples", "io/millrace/examples/", "WordCount");

  private static final EngineLibrary[] ALL = values();

  private final String jarPrefix;
  private final String folder;
  private final String mainClass;

  EngineLibrary(String jarPrefix, String folder, String mainClass) {
    this.jarPrefix = jarPrefix;
    this.folder = folder;
    this.mainClass = mainClass;
  }

  /** Whether a class file or resource, named with slashes, belongs to one of the libraries. */
  public static boolean anyHolds(String resource) {
    for (EngineLibrary library : ALL) {
      if (resource.startsWith(library.folder)) {
        return true;
      }
    }
    return false;
  }

  public static @Nullable EngineLibrary inJar(String fileName) {
    for (EngineLibrary library : ALL) {
      if (fileName.startsWith(library.jarPrefix)) {
        return library;
      }
    }
    return null;
  }

  /** A class file that every version of the library has. */
  public String mainClassFile() {
    return folder + mainClass + ".class";
  }
}
