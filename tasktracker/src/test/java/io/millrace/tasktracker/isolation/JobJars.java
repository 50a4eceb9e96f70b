package io.millrace.tasktracker.isolation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import org.apache.hadoop.util.ReflectionUtils;

/** Compiles job code into jars that are on no class path, and runs it as a task would. */
final class JobJars {
  private static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();
  private static final JavaFileManager FILES = COMPILER.getStandardFileManager(null, null, UTF_8);
  private static final String IMPORTS =
      """
      import java.io.*; import java.util.*; import java.util.concurrent.*; import java.util.function.*;
      import org.apache.hadoop.conf.*; import org.apache.hadoop.io.*; import org.apache.hadoop.mapreduce.*;
      import org.apache.hadoop.util.*;
      """;

  private JobJars() {}

  /** The class files, by entry name, of package-private classes. Common imports are supplied. */
  static Map<String, byte[]> compile(String packageName, String classes) {
    Map<String, byte[]> compiled = new LinkedHashMap<>();
    JavaFileObject source =
        new SimpleJavaFileObject(URI.create("string:///Job.java"), JavaFileObject.Kind.SOURCE) {
          @Override
          public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return "package " + packageName + ";" + IMPORTS + classes;
          }
        };
    JavaFileManager inMemory =
        new ForwardingJavaFileManager<>(FILES) {
          @Override
          public JavaFileObject getJavaFileForOutput(
              Location location, String name, JavaFileObject.Kind kind, FileObject sibling) {
            return new SimpleJavaFileObject(URI.create("memory:///" + name), kind) {
              @Override
              public OutputStream openOutputStream() {
                return new ByteArrayOutputStream() {
                  @Override
                  public void close() {
                    compiled.put(name.replace('.', '/') + ".class", toByteArray());
                  }
                };
              }
            };
          }
        };
    StringWriter errors = new StringWriter();
    List<String> options = List.of("-g", "-proc:none", "-nowarn");
    boolean succeeded =
        COMPILER.getTask(errors, inMemory, null, options, null, List.of(source)).call();
    assertThat(succeeded).as("%s", errors).isTrue();
    return compiled;
  }

  static Path write(Path jar, Map<String, byte[]> entries) throws IOException {
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
      for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
        out.putNextEntry(new ZipEntry(entry.getKey()));
        out.write(entry.getValue());
      }
    }
    return jar;
  }

  /** A jar in {@code folder} with the classes in the package {@code job}. */
  static List<Path> jar(Path folder, String classes) throws IOException {
    return List.of(write(Files.createTempFile(folder, "job", ".jar"), compile("job", classes)));
  }

  /** The source of a class {@code Task} with these members, whose {@code call} has this body. */
  static String task(String members, String body) {
    return "class Task implements Callable<Object> {"
        + members
        + " public Object call() throws Exception {"
        + body
        + "}}";
  }

  /** Calls {@code job.Task} with the loader as the context loader. */
  static Object call(ClassLoader loader) throws Exception {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    try {
      Class<?> task = loader.loadClass("job.Task");
      return ((Callable<?>) ReflectionUtils.newInstance(task, null)).call();
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  /** The jar or directory on the tests' class path that holds a class. */
  static Path entryOf(Class<?> type) throws Exception {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }
}
