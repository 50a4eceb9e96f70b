package io.millrace.cli;

import com.google.common.base.Throwables;
import io.millrace.cluster.rpc.RefusedException;
import io.millrace.cluster.rpc.UnreachableException;
import io.millrace.cluster.wire.Secret;
import io.millrace.core.settings.Settings;
import io.millrace.dataflow.DataflowException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.mapred.FileAlreadyExistsException;
import org.apache.hadoop.mapred.InvalidJobConfException;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.lib.input.InvalidInputException;
import org.jspecify.annotations.Nullable;

/** What the user reads when a driver throws: the cause alone for bad input, else a stack trace. */
final class FailureReport {
  private FailureReport() {}

  static String of(Throwable failure) {
    for (Throwable cause : causes(failure)) {
      String badInput = badInput(cause);
      if (badInput != null) {
        return "millrace: " + badInput + "\n";
      }
    }
    return "Exception in thread \"main\" " + Throwables.getStackTraceAsString(failure);
  }

  /**
   * The failure and what led to it, unless the driver wrapped it in an exception of its own, which
   * then says more than the cause does.
   */
  private static List<Throwable> causes(Throwable failure) {
    List<Throwable> causes = new ArrayList<>();
    for (Throwable cause : ExceptionUtils.getThrowableList(failure)) {
      causes.add(cause);
      if (!onlyPassesOn(cause)) {
        break;
      }
      // Hadoop's Cluster attaches a provider's refusal in this way.
      for (Throwable suppressed : cause.getSuppressed()) {
        causes.addAll(ExceptionUtils.getThrowableList(suppressed));
      }
    }
    return causes;
  }

  private static boolean onlyPassesOn(Throwable wrapper) {
    Throwable cause = wrapper.getCause();
    return wrapper instanceof NoClassDefFoundError
        || (cause != null && cause.toString().equals(wrapper.getMessage()))
        || thrownIn(wrapper, "org.apache.hadoop.")
        || thrownIn(wrapper, "io.millrace.mapreduce.");
  }

  private static @Nullable String badInput(Throwable cause) {
    if (cause instanceof ClassNotFoundException) {
      String message = String.valueOf(cause.getMessage());
      return (message.endsWith(" not found") ? message : "Class " + message + " not found")
          + " in the job jar, its lib/, -libjars or HADOOP_CLASSPATH";
    }
    boolean ordinary =
        cause instanceof DataflowException
            || cause instanceof InvalidInputException
            || cause instanceof org.apache.hadoop.mapred.InvalidInputException
            || cause instanceof FileAlreadyExistsException
            || cause instanceof InvalidJobConfException
            || cause instanceof RefusedException
            || cause instanceof UnreachableException
            || thrownIn(cause, Secret.class.getName())
            || cause instanceof UnsupportedFileSystemException
            || isUnknownFramework(cause)
            || (cause instanceof FileNotFoundException && thrownByFramework(cause))
            || (cause instanceof IllegalArgumentException
                && thrownIn(cause, Settings.class.getPackageName()));
    return ordinary ? cause.getMessage() : null;
  }

  private static boolean isUnknownFramework(Throwable cause) {
    return cause instanceof IOException
        && cause.getSuppressed().length == 0
        && thrownIn(cause, Cluster.class.getName());
  }

  private static boolean thrownByFramework(Throwable cause) {
    return thrownIn(cause, "org.apache.hadoop.") || thrownIn(cause, "io.millrace.hdfsio.");
  }

  private static boolean thrownIn(Throwable cause, String classNamePrefix) {
    StackTraceElement[] frames = cause.getStackTrace();
    return frames.length > 0 && frames[0].getClassName().startsWith(classNamePrefix);
  }
}
