package io.millrace.tasktracker.isolation;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringTokenizer;
import org.apache.hadoop.conf.Configuration;

/** The class names in a job's configuration, apart from those in Hadoop's defaults. */
final class ConfiguredClasses {
  static final String SEPARATORS = " \t\r\n,;:=()[]{}<>\"'|#";

  /** The settings that the site or the job made, unexpanded. */
  final List<Map.Entry<String, String>> settings = new ArrayList<>();

  /** Internal names. Some are words that only look like a class. */
  final Set<String> names = new LinkedHashSet<>();

  ConfiguredClasses(Configuration job) {
    this(job, Set.of());
  }

  ConfiguredClasses(Configuration job, Set<String> ignoredKeys) {
    for (Map.Entry<String, String> setting : job) {
      if (isDefault(job, setting.getKey()) || ignoredKeys.contains(setting.getKey())) {
        continue;
      }
      settings.add(setting);
      String value = setting.getValue();
      if (value.contains("${")) {
        value = job.get(setting.getKey(), value);
      }
      StringTokenizer words = new StringTokenizer(value, SEPARATORS);
      while (words.hasMoreTokens()) {
        String word = words.nextToken();
        if (looksLikeClass(word) || setting.getKey().endsWith("class")) {
          names.add(word.replace('.', '/'));
        }
      }
    }
  }

  private static boolean isDefault(Configuration job, String key) {
    String[] sources = job.getPropertySources(key);
    return sources != null && sources.length > 0 && sources[0].endsWith("-default.xml");
  }

  /** A Java name with a capital letter in it. */
  static boolean looksLikeClass(String word) {
    boolean capital = false;
    for (int i = 0; i < word.length(); i++) {
      char letter = word.charAt(i);
      if (letter != '.' && !Character.isJavaIdentifierPart(letter)) {
        return false;
      }
      capital |= Character.isUpperCase(letter);
    }
    return capital;
  }

  boolean includes(NameList list) {
    for (String name : names) {
      if (list.matches(name)) {
        return true;
      }
    }
    return false;
  }

  /** The code that tasks can reach from those of the names that are the job's own classes. */
  Reachability reach(JobClasses classes) {
    List<ClassFile> own = new ArrayList<>();
    for (String name : names) {
      ClassFile type = classes.find(name);
      if (type != null) {
        own.add(type);
      }
    }
    return Reachability.ofTask(own, classes);
  }
}
