package io.millrace.tasktracker.isolation;

import org.jspecify.annotations.Nullable;

/** The classes that count as a job's own. */
interface JobClasses {
  /** The class with this internal name; null if it is shared or does not exist. */
  @Nullable ClassFile find(String name);
}
