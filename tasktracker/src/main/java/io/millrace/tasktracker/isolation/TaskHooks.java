package io.millrace.tasktracker.isolation;

import java.lang.StackWalker.Option;
import java.util.Optional;
import java.util.Set;

/** What patched job classes call. Public only so that they can. */
@SuppressWarnings("DoNotCallSuggester") // The exits are meant to be called, and to throw.
public final class TaskHooks {
  private TaskHooks() {}

  public static void exit(int status) {
    throw exited("System.exit", status);
  }

  public static void exit(Runtime runtime, int status) {
    throw exited("Runtime.exit", status);
  }

  public static void halt(Runtime runtime, int status) {
    throw exited("Runtime.halt", status);
  }

  public static void addShutdownHook(Runtime runtime, Thread hook) {
    caller()
        .ifPresentOrElse(
            loader -> loader.addShutdownHook(hook), () -> runtime.addShutdownHook(hook));
  }

  public static boolean removeShutdownHook(Runtime runtime, Thread hook) {
    return caller()
        .map(loader -> loader.removeShutdownHook(hook))
        .orElseGet(() -> runtime.removeShutdownHook(hook));
  }

  public static void initialized(Class<?> type) {
    if (type.getClassLoader() instanceof TaskClassLoader loader) {
      loader.statics().initialized(type);
    }
  }

  public static void initializerFailed(Class<?> type) {
    if (type.getClassLoader() instanceof TaskClassLoader loader) {
      loader.statics().spoil("the initializer of " + type.getName() + " failed");
    }
  }

  private static TaskExit exited(String method, int status) {
    caller().ifPresent(loader -> loader.exited(status));
    return new TaskExit(method, status);
  }

  /** Hidden frames count: a method reference leaves no other trace of the class that made it. */
  private static Optional<TaskClassLoader> caller() {
    return StackWalker.getInstance(Set.of(Option.RETAIN_CLASS_REFERENCE, Option.SHOW_HIDDEN_FRAMES))
        .walk(
            frames ->
                frames
                    .map(frame -> frame.getDeclaringClass().getClassLoader())
                    .filter(TaskClassLoader.class::isInstance)
                    .map(TaskClassLoader.class::cast)
                    .findFirst());
  }
}
