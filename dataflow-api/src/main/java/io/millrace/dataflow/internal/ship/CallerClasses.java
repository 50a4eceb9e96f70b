package io.millrace.dataflow.internal.ship;

import io.millrace.dataflow.Dataflow;
import org.apache.hadoop.conf.Configuration;

/** Tasks find classes through the configuration, which must therefore see the program's. */
public final class CallerClasses {
  private CallerClasses() {}

  /** As it is, unless the caller has a loader below it, as a source file run by java does. */
  public static Configuration visibleIn(Configuration conf) {
    Class<?> caller =
        StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
            .walk(
                frames ->
                    frames
                        .<Class<?>>map(StackWalker.StackFrame::getDeclaringClass)
                        .filter(type -> type != CallerClasses.class && type != Dataflow.class)
                        .findFirst())
            .orElse(Dataflow.class);
    ClassLoader own = caller.getClassLoader();
    for (ClassLoader loader = own; loader != null; loader = loader.getParent()) {
      if (loader.getParent() == conf.getClassLoader()) {
        Configuration copy = new Configuration(conf);
        copy.setClassLoader(own);
        return copy;
      }
    }
    return conf;
  }
}
