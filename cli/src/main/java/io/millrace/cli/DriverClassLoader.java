package io.millrace.cli;

import io.millrace.core.settings.EngineLibrary;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import org.apache.hadoop.util.ApplicationClassLoader;
import org.apache.hadoop.util.RunJar;
import org.apache.hadoop.util.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Loads a driver as {@code hadoop jar} does, with Hadoop's classes before the job's. Libraries that
 * a Hadoop installation lacks, and only Millrace brings, come after the job's.
 */
final class DriverClassLoader extends URLClassLoader {
  private static final String CLASS_SUFFIX = ".class";

  static {
    registerAsParallelCapable();
  }

  private final JobJar jar;

  private DriverClassLoader(JobJar jar, URL[] classPath) {
    super(classPath, DriverClassLoader.class.getClassLoader());
    this.jar = jar;
  }

  /** The kind of loader that the environment asks for. */
  static URLClassLoader over(JobJar jar) throws CommandException {
    try {
      return Boolean.parseBoolean(System.getenv(RunJar.HADOOP_USE_CLIENT_CLASSLOADER))
          ? JobFirst.over(jar)
          : hadoopFirst(jar);
    } catch (IOException e) {
      throw new CommandException(CommandException.FAILED, "cannot unpack " + jar + ": " + e);
    }
  }

  static DriverClassLoader hadoopFirst(JobJar jar) throws IOException {
    List<Path> classPath = jar.classPath();
    URL[] urls = new URL[classPath.size()];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = classPath.get(i).toUri().toURL();
    }
    return new DriverClassLoader(jar, urls);
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    String file = name.replace('.', '/') + CLASS_SUFFIX;
    if (EngineLibrary.anyHolds(file) && findResource(file) != null) {
      synchronized (getClassLoadingLock(name)) {
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : findClass(name);
      }
    }
    return super.loadClass(name, resolve);
  }

  /** Hadoop unpacks the whole jar, so there are drivers that open their resources as files. */
  @Override
  public @Nullable URL findResource(String name) {
    if (name.endsWith(CLASS_SUFFIX)) {
      return super.findResource(name);
    }
    try {
      Path file = jar.unpackResource(name);
      return file == null ? super.findResource(name) : file.toUri().toURL();
    } catch (IOException | IllegalStateException e) {
      // With no room for the file, or in a process that is ending, it can still be read in place.
      return super.findResource(name);
    }
  }

  /** Apart, so that other drivers do not load these classes. */
  private static final class JobFirst {
    static URLClassLoader over(JobJar jar) throws IOException {
      StringJoiner classPath = new StringJoiner(File.pathSeparator);
      classPath.add(jar.unpackAll(name -> !name.endsWith(CLASS_SUFFIX)).toString());
      for (Path entry : jar.classPath()) {
        classPath.add(entry.toString());
      }
      String extra = System.getenv(RunJar.HADOOP_CLASSPATH);
      if (extra != null && !extra.isEmpty()) {
        classPath.add(extra);
      }
      String shared = System.getenv(RunJar.HADOOP_CLIENT_CLASSLOADER_SYSTEM_CLASSES);
      return new ApplicationClassLoader(
          classPath.toString(),
          DriverClassLoader.class.getClassLoader(),
          List.of(StringUtils.getTrimmedStrings(shared)));
    }
  }
}
