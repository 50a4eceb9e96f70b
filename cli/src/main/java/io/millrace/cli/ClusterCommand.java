package io.millrace.cli;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.util.ShutdownHookManager;

/** A command for the daemons. What goes wrong with them is for the user to mend, and is no bug. */
abstract class ClusterCommand implements Command {
  @Override
  public final void run(List<String> args) throws CommandException, InterruptedException {
    try {
      prepare();
      run(ClusterOptions.parse(this, args));
    } catch (IOException e) {
      // The message of a file's exception is only its path.
      String why = e instanceof FileSystemException ? e.toString() : e.getMessage();
      throw new CommandException(CommandException.FAILED, String.valueOf(why));
    }
  }

  /** Runs before anything logs. */
  void prepare() {}

  abstract void run(ClusterOptions options)
      throws CommandException, IOException, InterruptedException;

  /** Runs an action when the process is told to exit, while its file systems are still open. */
  static void onExit(Runnable action, Duration limit) {
    ShutdownHookManager.get()
        .addShutdownHook(
            action,
            org.apache.hadoop.fs.FileSystem.SHUTDOWN_HOOK_PRIORITY + 10,
            limit.toSeconds(),
            TimeUnit.SECONDS);
  }
}
