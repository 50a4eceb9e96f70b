package io.millrace.tasktracker;

import io.millrace.core.graph.Environment;
import io.millrace.core.graph.JobResource;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.util.RunJar;

/** A job's files on this machine, and the class path that they make with the driver's. */
public final class LocalResources {
  private final Path links;
  private final Map<JobResource, Path> paths = new LinkedHashMap<>();
  private final List<Path> classPath = new ArrayList<>();

  /** Copies every resource into {@code directory}, so that no task can change the original. */
  public LocalResources(Environment environment, Configuration conf, Path directory)
      throws IOException {
    this(environment, fetchAll(environment, conf, directory));
  }

  private LocalResources(Environment environment, Path directory) throws IOException {
    links = directory.resolve("links");
    int index = 0;
    boolean hasPlainLink = false;
    for (JobResource resource : new LinkedHashSet<>(environment.resources())) {
      hasPlainLink |= !resource.onClassPath() && resource.kind() != JobResource.Kind.JOB_JAR;
      Path file = folder(directory, index++).resolve(source(resource).getName());
      Path target = target(resource, file);
      paths.put(resource, link(resource, target));
      if (resource.onClassPath()) {
        classPath.addAll(
            resource.kind() == JobResource.Kind.JOB_JAR ? jobJarEntries(file) : List.of(target));
      }
    }
    if (hasPlainLink) {
      // YARN's class path starts with the working directory, so links are resources too.
      classPath.add(0, links);
    }
    for (String entry : environment.driverClassPath()) {
      classPath.add(Path.of(entry));
    }
  }

  /** The files that another process has fetched into {@code directory}. */
  static LocalResources fetchedEarlier(Environment environment, Path directory) throws IOException {
    return new LocalResources(environment, directory);
  }

  /** A symbolic link to each resource under its link name, in the order declared. */
  public Map<JobResource, Path> paths() {
    return Collections.unmodifiableMap(paths);
  }

  public List<Path> classPath() {
    return Collections.unmodifiableList(classPath);
  }

  private static Path fetchAll(Environment environment, Configuration conf, Path directory)
      throws IOException {
    int index = 0;
    for (JobResource resource : new LinkedHashSet<>(environment.resources())) {
      try {
        Path file = fetch(resource, conf, Files.createDirectories(folder(directory, index++)));
        if (resource.kind() == JobResource.Kind.ARCHIVE) {
          unpack(file, unpacked(file));
        } else if (resource.kind() == JobResource.Kind.JOB_JAR) {
          RunJar.unJar(
              file.toFile(),
              file.toFile().getParentFile(),
              conf.getPattern(MRJobConfig.JAR_UNPACK_PATTERN, JobConf.UNPACK_JAR_PATTERN_DEFAULT));
        }
      } catch (IOException e) {
        throw new IOException("Cannot fetch " + resource.uri() + ": " + e.getMessage(), e);
      }
    }
    return directory;
  }

  private static Path folder(Path directory, int index) {
    return directory.resolve(Integer.toString(index));
  }

  private static org.apache.hadoop.fs.Path source(JobResource resource) {
    return new org.apache.hadoop.fs.Path(URI.create(resource.uri()));
  }

  private static Path unpacked(Path archive) {
    return archive.resolveSibling("unpacked").resolve(archive.getFileName());
  }

  /** As on YARN, the job jar's link leads to a directory with it and what was unpacked from it. */
  private static Path target(JobResource resource, Path file) {
    return switch (resource.kind()) {
      case FILE -> file;
      case ARCHIVE -> Files.isDirectory(unpacked(file)) ? unpacked(file) : file;
      case JOB_JAR -> Objects.requireNonNull(file.getParent());
    };
  }

  /** Of two resources with one name, the first keeps it. */
  private Path link(JobResource resource, Path target) throws IOException {
    Path link = links.resolve(resource.linkName()).normalize();
    if (!link.startsWith(links) || link.equals(links)) {
      throw new IOException(
          "The link name of "
              + resource.uri()
              + " must be relative, but is "
              + resource.linkName());
    }
    if (!Files.exists(link)) {
      Files.createDirectories(link.getParent());
      Files.createSymbolicLink(link, target);
    }
    return link;
  }

  private static Path fetch(JobResource resource, Configuration conf, Path folder)
      throws IOException {
    var source = source(resource);
    URI uri = source.toUri();
    Path copy = folder.resolve(source.getName());
    if (!"file".equals(uri.getScheme())) {
      FileSystem files = source.getFileSystem(conf);
      FileUtil.copy(files, source, copy.toFile(), false, conf);
    } else if (new File(uri.getPath()).isDirectory()) {
      FileUtils.copyDirectory(new File(uri.getPath()), copy.toFile());
    } else {
      Files.copy(Path.of(uri.getPath()), copy);
    }
    // Shipped scripts are executable on YARN, whatever the original's mode.
    copy.toFile().setExecutable(true);
    return copy;
  }

  private static void unpack(Path archive, Path directory) throws IOException {
    String name = archive.getFileName().toString().toLowerCase(Locale.ROOT);
    if (name.endsWith(".jar")) {
      RunJar.unJar(archive.toFile(), directory.toFile(), RunJar.MATCH_ANY);
    } else if (name.endsWith(".zip")) {
      FileUtil.unZip(archive.toFile(), directory.toFile());
    } else if (name.endsWith(".tar") || name.endsWith(".tar.gz") || name.endsWith(".tgz")) {
      FileUtil.unTar(archive.toFile(), directory.toFile());
    }
  }

  private static List<Path> jobJarEntries(Path jar) {
    List<Path> entries = new ArrayList<>(List.of(jar, jar.resolveSibling("classes")));
    File[] libraries = jar.resolveSibling("lib").toFile().listFiles();
    if (libraries != null) {
      Arrays.sort(libraries);
      for (File library : libraries) {
        entries.add(library.toPath());
      }
    }
    return entries;
  }
}
