package io.millrace.tasktracker.isolation;

import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringTokenizer;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.Attributes;
import org.jspecify.annotations.Nullable;

/**
 * A job's jars and directories, with all that has been read from and learned about them. Loaders,
 * slots and jobs share one while its files are unchanged. Jars stay open only while it is in use.
 */
final class JobClassPath implements JobClasses {
  private static final int REMEMBERED = 4;
  private static final Map<List<Object>, JobClassPath> RECENT = new LinkedHashMap<>();

  /** One of the job's own classes. */
  static final class JobClass {
    final ClassFile file;
    final ClassPathEntry entry;
    private final Map<Boolean, ClassPatch.Patched> patched = new HashMap<>(2);

    private JobClass(ClassFile file, ClassPathEntry entry) {
      this.file = file;
      this.entry = entry;
    }

    synchronized ClassPatch.Patched patched(boolean fastPaths) {
      return patched.computeIfAbsent(fastPaths, twins -> ClassPatch.apply(file, twins));
    }
  }

  private final Map<Path, ClassPathEntry> entries = new LinkedHashMap<>();
  private final SharedClassPath shared;
  private final Map<String, Optional<JobClass>> classes = new ConcurrentHashMap<>();
  private final Map<String, Optional<String>> initializerVerdicts = new HashMap<>();
  private int users;

  private JobClassPath(List<Path> paths, boolean userClassesFirst) {
    for (Path path : paths) {
      add(path);
    }
    shared = new SharedClassPath(SharedClassPath.jvmEntries(), entries.keySet(), userClassesFirst);
  }

  /** Starts a use, which {@link #release} ends. */
  static JobClassPath open(List<Path> paths, boolean userClassesFirst) {
    List<Object> key = List.of(List.copyOf(paths), userClassesFirst);
    synchronized (RECENT) {
      JobClassPath classPath = RECENT.remove(key);
      if (classPath == null || !classPath.isUnchanged()) {
        classPath = new JobClassPath(paths, userClassesFirst);
      }
      RECENT.put(key, classPath);
      if (RECENT.size() > REMEMBERED) {
        RECENT.remove(RECENT.keySet().iterator().next());
      }
      classPath.retain();
      return classPath;
    }
  }

  List<Path> paths() {
    return List.copyOf(entries.keySet());
  }

  /** An entry, and then all that its manifest brings in. */
  static List<Path> withLinks(Path entry) {
    JobClassPath classPath = new JobClassPath(List.of(entry), false);
    classPath.closeIfUnused();
    return List.copyOf(classPath.entries.keySet());
  }

  private void add(Path given) {
    Path path = SharedClassPath.canonical(given);
    if (entries.containsKey(path)) {
      return;
    }
    ClassPathEntry entry = new ClassPathEntry(path);
    entries.put(path, entry);
    String linked =
        entry.manifest == null
            ? null
            : entry.manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
    for (StringTokenizer links = new StringTokenizer(linked == null ? "" : linked);
        links.hasMoreTokens(); ) {
      Path target = linkTarget(path, links.nextToken());
      if (target != null) {
        add(target);
      }
    }
  }

  /** The JVM too ignores a manifest's link that is malformed or not to a local file. */
  private static @Nullable Path linkTarget(Path jar, String link) {
    try {
      URI target = jar.toUri().resolve(link);
      return "file".equals(target.getScheme()) ? Path.of(target) : null;
    } catch (IllegalArgumentException e) {
      return null;
    }
  }

  private synchronized void retain() {
    users++;
  }

  synchronized void release() {
    users--;
    closeIfUnused();
  }

  /** A thread that outlives its attempt can still read, but leaves nothing open. */
  private void closeIfUnused() {
    if (users == 0) {
      for (ClassPathEntry entry : entries.values()) {
        entry.close();
      }
    }
  }

  private synchronized boolean isUnchanged() {
    for (ClassPathEntry entry : entries.values()) {
      if (!entry.isUnchanged()) {
        return false;
      }
    }
    return true;
  }

  @Override
  public @Nullable ClassFile find(String name) {
    JobClass found = findClass(name);
    return found == null ? null : found.file;
  }

  @Nullable JobClass findClass(String name) {
    if (name.startsWith("java/") || name.startsWith("[")) {
      return null;
    }
    Optional<JobClass> known = classes.get(name);
    return (known != null ? known : read(name)).orElse(null);
  }

  private synchronized Optional<JobClass> read(String name) {
    Optional<JobClass> found = classes.get(name);
    if (found == null) {
      try {
        found = Optional.ofNullable(search(name + ".class"));
      } finally {
        closeIfUnused();
      }
      classes.put(name, found);
    }
    return found;
  }

  private @Nullable JobClass search(String file) {
    for (ClassPathEntry entry : entries.values()) {
      byte[] bytes = entry.read(file);
      if (bytes != null) {
        return shared.wins(file)
            ? null
            : new JobClass(ClassFile.parse(bytes, file + " in " + entry.path), entry);
      }
    }
    return null;
  }

  /** The resources of this name in the job's own jars and directories. */
  synchronized List<URL> ownResources(String name) {
    List<URL> found = new ArrayList<>();
    for (ClassPathEntry entry : entries.values()) {
      URL url = entry.find(name);
      if (url != null) {
        found.add(url);
      }
    }
    closeIfUnused();
    return found;
  }

  @Nullable URL resource(String name) {
    List<URL> own = ownResources(name);
    return own.isEmpty() || shared.wins(name)
        ? SharedClassPath.LOADER.getResource(name)
        : own.get(0);
  }

  /** Every resource of this name, each once, in the order in which classes are chosen. */
  List<URL> resources(String name) throws IOException {
    List<URL> inJvm = Collections.list(SharedClassPath.LOADER.getResources(name));
    List<URL> own = ownResources(name);
    if (own.isEmpty()) {
      return inJvm;
    }
    List<URL> ordered = new ArrayList<>();
    for (URL url : inJvm) {
      if (shared.wins(name, url)) {
        ordered.add(url);
      }
    }
    ordered.addAll(own);
    ordered.addAll(inJvm);
    Map<String, URL> distinct = new LinkedHashMap<>();
    for (URL url : ordered) {
      distinct.putIfAbsent(url.toString(), url);
    }
    return new ArrayList<>(distinct.values());
  }

  /** Why the class's static initializer might do something else if it ran again. */
  Optional<String> whyUnrepeatable(ClassFile type) {
    synchronized (initializerVerdicts) {
      Optional<String> verdict = initializerVerdicts.get(type.name);
      if (verdict == null) {
        verdict = Initializers.whyUnrepeatable(type, this);
        initializerVerdicts.put(type.name, verdict);
      }
      return verdict;
    }
  }
}
