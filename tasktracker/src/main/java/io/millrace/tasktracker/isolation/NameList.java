package io.millrace.tasktracker.isolation;

import java.util.ArrayList;
import java.util.List;
import java.util.StringTokenizer;

/** A list of name prefixes, written with white space between them. */
final class NameList {
  private final List<String> prefixes = new ArrayList<>();

  NameList(String prefixes) {
    for (StringTokenizer words = new StringTokenizer(prefixes); words.hasMoreTokens(); ) {
      this.prefixes.add(words.nextToken());
    }
  }

  boolean matches(String name) {
    for (String prefix : prefixes) {
      if (name.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }
}
