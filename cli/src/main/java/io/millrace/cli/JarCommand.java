package io.millrace.cli;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.List;

/** Runs the driver of a job jar, as {@code hadoop jar} does. */
final class JarCommand implements Command {
  @Override
  public String name() {
    return "jar";
  }

  @Override
  public String arguments() {
    return "JAR [MAIN] ARGS";
  }

  @Override
  public String summary() {
    return "Run a job jar, as hadoop jar does";
  }

  @Override
  public void run(List<String> args) throws Throwable {
    if (args.isEmpty() || args.get(0).equals("--help")) {
      throw CommandException.usage(this);
    }
    JobJar jar = JobJar.open(Path.of(args.get(0)));
    String mainClass = jar.mainClass();
    int firstDriverArg = 1;
    if (mainClass == null) {
      if (args.size() == 1) {
        throw new CommandException(
            CommandException.CANNOT_START,
            jar + " has no Main-Class in its manifest, so name the class after the jar");
      }
      mainClass = args.get(firstDriverArg++);
    }
    List<String> driverArgs = args.subList(firstDriverArg, args.size());

    ClassLoader loader = DriverClassLoader.over(jar);
    Thread.currentThread().setContextClassLoader(loader);
    ConfigurationDefaults.install(driverArgs);
    Method main = mainMethod(mainClass.replace('/', '.'), loader, jar);
    try {
      main.invoke(null, (Object) driverArgs.toArray(new String[0]));
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    }
  }

  private static Method mainMethod(String className, ClassLoader loader, JobJar jar)
      throws CommandException {
    String problem = className + " has no public static void main(String[])";
    try {
      Method main = Class.forName(className, true, loader).getMethod("main", String[].class);
      if (Modifier.isStatic(main.getModifiers())) {
        // The method is public, but its class need not be.
        main.setAccessible(true);
        return main;
      }
    } catch (ClassNotFoundException e) {
      problem =
          className.startsWith("-")
              ? jar + " names no main class; give one before options such as " + className
              : "class " + className + " is neither in " + jar + " nor on HADOOP_CLASSPATH";
    } catch (NoSuchMethodException e) {
      // Reported below, as a main that is not static is.
    }
    throw new CommandException(CommandException.FAILED, problem);
  }
}
