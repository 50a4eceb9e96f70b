package io.millrace.tasktracker.isolation;

import java.io.DataOutput;
import java.io.File;
import java.io.IOException;
import java.lang.StackWalker.Option;
import java.util.Optional;
import java.util.Set;
import javax.management.ListenerNotFoundException;
import javax.management.NotificationEmitter;
import javax.management.NotificationFilter;
import javax.management.NotificationListener;
import org.jspecify.annotations.Nullable;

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

  /** The JVM's own emitters, such as that of low memory, would keep a job's classes for ever. */
  public static void addNotificationListener(
      NotificationEmitter emitter,
      NotificationListener listener,
      @Nullable NotificationFilter filter,
      @Nullable Object handback) {
    emitter.addNotificationListener(listener, filter, handback);
    caller().ifPresent(loader -> loader.onClose(() -> removeListener(emitter, listener)));
  }

  public static File getAbsoluteFile(File file) throws IOException {
    return commands().workingDirectory().resolve(file.getPath()).toFile();
  }

  /** Streaming's only use is {@code a+x}, whose failure it ignores. */
  public static int chmod(String path, String mode) {
    return new File(path).setExecutable(true, false) ? 0 : 1;
  }

  public static Process start(ProcessBuilder builder) throws IOException {
    return commands().start(builder);
  }

  public static DataOutput getClientOutput(Object pipe) throws ReflectiveOperationException {
    return StreamingCommands.inputOf(pipe);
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

  private static void removeListener(NotificationEmitter emitter, NotificationListener listener) {
    try {
      emitter.removeNotificationListener(listener);
    } catch (ListenerNotFoundException e) {
      // The job has removed it itself.
    }
  }

  private static StreamingCommands commands() throws IOException {
    StreamingCommands commands = caller().map(TaskClassLoader::commands).orElse(null);
    if (commands == null) {
      throw new IOException("A streaming command cannot start after its attempt has ended");
    }
    return commands;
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
