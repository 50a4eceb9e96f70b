package io.millrace.tasktracker.isolation;

import io.millrace.tasktracker.isolation.Reachability.Use;
import io.millrace.tasktracker.isolation.Reference.Kind;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** What the job's own code can do in a task, as far as its class files show. */
public final class TaskCode {
  private final ConfiguredClasses configured;
  private final JobClasses classes;
  private final Reachability code;
  private final Set<String> mutableStatics;

  private TaskCode(ConfiguredClasses configured, ClassLoader loader) {
    this.configured = configured;
    classes = new LoadersClasses(loader);
    SharedStatics statics = new SharedStatics(configured, classes);
    code = statics.code;
    mutableStatics = statics.mutableFields();
  }

  /**
   * Follows the code from the classes that a configuration names; null if it cannot all be read.
   *
   * @param ignoredKeys settings whose classes do not run in the task
   */
  public static @Nullable TaskCode of(Configuration job, Set<String> ignoredKeys) {
    ConfiguredClasses configured = new ConfiguredClasses(job, ignoredKeys);
    if (SharedStatics.hidesAClass(configured, job.getClassLoader())) {
      return null;
    }
    try {
      TaskCode task = new TaskCode(configured, job.getClassLoader());
      return task.code.isComplete() ? task : null;
    } catch (UncheckedIOException | LinkageError | IndexOutOfBoundsException unreadable) {
      return null;
    }
  }

  /** The names of the static fields in use whose content can change. */
  public Set<String> mutableStatics() {
    return mutableStatics;
  }

  /** The settings that the site or the job made. */
  public List<Map.Entry<String, String>> settings() {
    return configured.settings;
  }

  /**
   * Says who first uses one of some things outside the job's own code, or null if nobody does.
   *
   * @param prefixes with white space between them: of members such as {@code java/io/File.delete},
   *     of methods of any class such as {@code getInputSplit(}, or of string constants
   */
  public @Nullable String findUse(String prefixes) {
    return findUse(code, new NameList(prefixes));
  }

  /** Says who first uses a string constant of some kind, or null if nobody does. */
  public @Nullable String findString(Predicate<String> wanted) {
    for (Use use : code.uses) {
      if (use.target().kind() == Kind.STRING && wanted.test(use.target().owner())) {
        return use.describe();
      }
    }
    return null;
  }

  /** The code of one of the task's mappers. */
  public MapperCode mapper(String className) {
    return new MapperCode(className.replace('.', '/'), classes);
  }

  static @Nullable String findUse(Reachability code, NameList wanted) {
    for (Use use : code.uses) {
      if (wanted.matches(use.target().qualified()) || wanted.matches(use.target().signature())) {
        return use.describe();
      }
    }
    return null;
  }
}
