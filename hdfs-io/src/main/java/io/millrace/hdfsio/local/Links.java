package io.millrace.hdfsio.local;

import java.io.File;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Symbolic links that exist only in memory, by their names in the working directory. */
final class Links {
  private final Set<String> names = ConcurrentHashMap.newKeySet();
  private final Map<String, File> targets = new ConcurrentHashMap<>();

  Links(Map<String, java.nio.file.Path> links) {
    for (Map.Entry<String, java.nio.file.Path> link : links.entrySet()) {
      File target = link.getValue().toAbsolutePath().toFile();
      names.add(link.getKey());
      targets.put(link.getKey(), target);
      // A real file of the link's name may be hidden behind it, and its checksums must be too.
      targets.putIfAbsent(
          ChecksumFile.of(new File(link.getKey())).getPath(), ChecksumFile.of(target));
    }
  }

  /** The part of a file's path below a directory, or the empty string if it is not there. */
  static String relativeName(File directory, File file) {
    String prefix = directory.getParent() == null ? directory.getPath() : directory + "/";
    return file.getPath().startsWith(prefix) ? file.getPath().substring(prefix.length()) : "";
  }

  boolean isEmpty() {
    return targets.isEmpty();
  }

  Set<String> names() {
    return names;
  }

  boolean contains(String name) {
    return targets.containsKey(name);
  }

  boolean remove(String name) {
    names.remove(name);
    return targets.remove(name) != null;
  }

  /** Where a relative name leads, or null if it neither is a link nor lies below one. */
  @Nullable File resolve(String name) {
    for (int end = name.length(); end > 0; end = name.lastIndexOf('/', end - 1)) {
      File target = targets.get(name.substring(0, end));
      if (target != null) {
        return new File(target, name.substring(end));
      }
    }
    return null;
  }
}
