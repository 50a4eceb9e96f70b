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
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.util.RunJar;

/** A job's files on this machine, and the class path that they make with the driver's. */
public final class LocalResources {
  private final Map<JobResource, Path> paths = new LinkedHashMap<>();
  private final List<Path> classPath = new ArrayList<>();

  /** Copies every resource into {@code directory}, so that no task can change the original. */
  public LocalResources(Environment environment, Configuration conf, Path directory)
      throws IOException {
    boolean hasPlainLink = false;
    for (JobResource resource : new LinkedHashSet<>(environment.resources())) {
      hasPlainLink |= !resource.onClassPath();
      Path folder = Files.createDirectories(directory.resolve(Integer.toString(paths.size())));
      try {
        paths.put(resource, link(directory, resource, localize(resource, conf, folder)));
      } catch (IOException e) {
        throw new IOException("Cannot fetch " + resource.uri() + ": " + e.getMessage(), e);
      }
    }
    if (hasPlainLink) {
      // YARN's class path starts with the working directory, so links are resources too.
      classPath.add(0, directory.resolve("links"));
    }
    for (String entry : environment.driverClassPath()) {
      classPath.add(Path.of(entry));
    }
  }

  /** A symbolic link to each resource under its link name, in the order declared. */
  public Map<JobResource, Path> paths() {
    return Collections.unmodifiableMap(paths);
  }

  public List<Path> classPath() {
    return Collections.unmodifiableList(classPath);
  }

  private Path localize(JobResource resource, Configuration conf, Path folder) throws IOException {
    Path file = fetch(URI.create(resource.uri()), conf, folder);
    Path target = file;
    if (resource.kind() == JobResource.Kind.ARCHIVE) {
      target = unpack(file, folder.resolve("unpacked").resolve(file.getFileName()));
    } else if (resource.kind() == JobResource.Kind.JOB_JAR) {
      // As on YARN, the link leads to a directory with the jar and what was unpacked from it.
      target = folder;
      RunJar.unJar(
          file.toFile(),
          folder.toFile(),
          conf.getPattern(MRJobConfig.JAR_UNPACK_PATTERN, JobConf.UNPACK_JAR_PATTERN_DEFAULT));
    }
    if (resource.onClassPath()) {
      classPath.addAll(
          resource.kind() == JobResource.Kind.JOB_JAR ? jobJarEntries(file) : List.of(target));
    }
    return target;
  }

  /** Of two resources with one name, the first keeps it. */
  private static Path link(Path directory, JobResource resource, Path target) throws IOException {
    Path links = directory.resolve("links");
    Path link = links.resolve(resource.linkName()).normalize();
    if (!link.startsWith(links) || link.equals(links)) {
      throw new IOException("its link name must be relative, but is " + resource.linkName());
    }
    if (!Files.exists(link)) {
      Files.createDirectories(link.getParent());
      Files.createSymbolicLink(link, target);
    }
    return link;
  }

  private static Path fetch(URI uri, Configuration conf, Path folder) throws IOException {
    var source = new org.apache.hadoop.fs.Path(uri);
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

  private static Path unpack(Path archive, Path directory) throws IOException {
    String name = archive.getFileName().toString().toLowerCase(Locale.ROOT);
    if (name.endsWith(".jar")) {
      RunJar.unJar(archive.toFile(), directory.toFile(), RunJar.MATCH_ANY);
    } else if (name.endsWith(".zip")) {
      FileUtil.unZip(archive.toFile(), directory.toFile());
    } else if (name.endsWith(".tar") || name.endsWith(".tar.gz") || name.endsWith(".tgz")) {
      FileUtil.unTar(archive.toFile(), directory.toFile());
    } else {
      return archive;
    }
    return directory;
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
