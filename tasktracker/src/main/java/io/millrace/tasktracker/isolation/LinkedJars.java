package io.millrace.tasktracker.isolation;

import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Spells out a class path, for a machine on which its manifests' links would lead nowhere. */
public final class LinkedJars {
  private LinkedJars() {}

  /** The entries as they were given, each followed by those that its manifest brings in. */
  public static List<String> follow(List<String> entries) {
    Set<String> all = new LinkedHashSet<>();
    for (String entry : entries) {
      all.add(entry);
      JobClassPath.withLinks(Path.of(entry)).stream().skip(1).map(Path::toString).forEach(all::add);
    }
    return List.copyOf(all);
  }
}
