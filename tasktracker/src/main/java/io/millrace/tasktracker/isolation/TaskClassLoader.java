package io.millrace.tasktracker.isolation;

import io.millrace.tasktracker.isolation.JobClassPath.JobClass;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.file.Path;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.SecureClassLoader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntConsumer;
import java.util.jar.Attributes;
import java.util.jar.Attributes.Name;
import java.util.jar.Manifest;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.jspecify.annotations.Nullable;

/** Defines a job's own classes, and stands in for the JVM that they believe they have. */
final class TaskClassLoader extends SecureClassLoader {
  static {
    registerAsParallelCapable();
  }

  private final JobClassPath classPath;
  private final boolean fastPaths;
  private final Statics statics;
  private final Set<String> sharedClassesUsed = ConcurrentHashMap.newKeySet();
  private final Set<Runnable> cleanups = ConcurrentHashMap.newKeySet();
  private final Set<Thread> shutdownHooks = ConcurrentHashMap.newKeySet();
  private volatile @Nullable IntConsumer exitListener;
  private volatile @Nullable Configuration configuration;
  private volatile @Nullable SerializationFactory serializations;
  private volatile @Nullable StreamingCommands commands;
  private volatile boolean startsThreads;
  private volatile boolean closed;

  TaskClassLoader(JobClassPath classPath, boolean fastPaths) {
    super(SharedClassPath.LOADER);
    this.classPath = classPath;
    this.fastPaths = fastPaths;
    this.statics = new Statics(classPath);
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    JobClass own;
    try {
      own = name.indexOf('/') >= 0 ? null : classPath.findClass(name.replace('.', '/'));
    } catch (UncheckedIOException e) {
      throw new ClassNotFoundException(name, e);
    }
    if (own == null) {
      Class<?> shared = Class.forName(name, false, SharedClassPath.LOADER);
      sharedClassesUsed.add(name);
      return shared;
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : define(name, own);
    }
  }

  private Class<?> define(String name, JobClass own) {
    ClassPatch.Patched patched = own.patched(fastPaths);
    if (!patched.watched()) {
      statics.spoil("the initializer of " + name + " cannot be watched");
    }
    if (patched.startsThreads()) {
      startsThreads = true;
    }
    if (own.file.member(ClassFile.INITIALIZER) != null) {
      Registries.noteSharedEntries();
    }
    definePackageOf(name, own.entry);
    byte[] bytes = patched.bytes();
    Class<?> type =
        defineClass(
            name, bytes, 0, bytes.length, new CodeSource(own.entry.url, (CodeSigner[]) null));
    noteSupertypes(type);
    statics.defined(type, own.file);
    return type;
  }

  private void noteSupertypes(Class<?> type) {
    for (Class<?> above = type; above != null; above = above.getSuperclass()) {
      if (!equals(above.getClassLoader())) {
        sharedClassesUsed.add(above.getName());
      }
    }
  }

  private void definePackageOf(String className, ClassPathEntry entry) {
    int dot = className.lastIndexOf('.');
    Manifest manifest = entry.manifest;
    if (dot < 0 || manifest == null) {
      return;
    }
    String name = className.substring(0, dot);
    synchronized (getClassLoadingLock(name + ".")) {
      if (getDefinedPackage(name) != null) {
        return;
      }
      Attributes all = new Attributes(manifest.getMainAttributes());
      Attributes specific = manifest.getAttributes(name.replace('.', '/') + "/");
      if (specific != null) {
        all.putAll(specific);
      }
      try {
        definePackage(
            name,
            all.getValue(Name.SPECIFICATION_TITLE),
            all.getValue(Name.SPECIFICATION_VERSION),
            all.getValue(Name.SPECIFICATION_VENDOR),
            all.getValue(Name.IMPLEMENTATION_TITLE),
            all.getValue(Name.IMPLEMENTATION_VERSION),
            all.getValue(Name.IMPLEMENTATION_VENDOR),
            Boolean.parseBoolean(all.getValue(Name.SEALED)) ? entry.url : null);
      } catch (IllegalArgumentException alreadyDefined) {
        // Another thread got there first, with a class from an entry that has no manifest.
      }
    }
  }

  @Override
  public @Nullable URL getResource(String name) {
    return classPath.resource(name);
  }

  @Override
  public Enumeration<URL> getResources(String name) throws IOException {
    return Collections.enumeration(classPath.resources(name));
  }

  List<Path> paths() {
    return classPath.paths();
  }

  Statics statics() {
    return statics;
  }

  Set<String> sharedClassesUsed() {
    return sharedClassesUsed;
  }

  void beginAttempt(IntConsumer onExit) {
    exitListener = onExit;
  }

  void setCommands(StreamingCommands commands) {
    this.commands = commands;
  }

  @Nullable StreamingCommands commands() {
    return commands;
  }

  void endAttempt() {
    exitListener = null;
    commands = null;
    configure(null);
  }

  void configure(@Nullable Configuration attempt) {
    configuration = attempt;
    serializations = null;
  }

  /** What Hadoop's {@code ReflectionUtils.copy} uses during the current attempt. */
  SerializationFactory serializations() {
    SerializationFactory known = serializations;
    if (known == null) {
      Configuration attempt = configuration;
      known = new SerializationFactory(attempt != null ? attempt : new Configuration());
      serializations = known;
    }
    return known;
  }

  void exited(int status) {
    statics.spoil("a task exited");
    IntConsumer listener = exitListener;
    if (listener != null) {
      listener.accept(status);
    }
  }

  void addShutdownHook(Thread hook) {
    statics.spoil("a task added a shutdown hook");
    if (!shutdownHooks.add(hook)) {
      throw new IllegalArgumentException("Hook previously registered");
    }
  }

  void onClose(Runnable cleanup) {
    cleanups.add(cleanup);
  }

  boolean removeShutdownHook(Thread hook) {
    return shutdownHooks.remove(hook);
  }

  /** Why an attempt on {@code wanted} needs a new loader. {@code lastRunner} ran the last one. */
  Optional<String> whyNotReusable(
      JobClassPath wanted, boolean wantsFastPaths, boolean sameJob, @Nullable Thread lastRunner) {
    if (!classPath.equals(wanted)) {
      return Optional.of("the class path changed");
    }
    if (fastPaths != wantsFastPaths) {
      return Optional.of("millrace.fastpaths changed");
    }
    if (startsThreads) {
      for (Thread thread : Thread.getAllStackTraces().keySet()) {
        boolean runner = thread.equals(lastRunner) || thread.equals(Thread.currentThread());
        if (!runner && equals(thread.getContextClassLoader())) {
          return Optional.of("the thread " + thread.getName() + " outlived its task");
        }
      }
    }
    return statics.whyUsed(sameJob);
  }

  boolean isClosed() {
    return closed;
  }

  /** Ends this stand-in JVM. Its classes keep working for threads that are still in them. */
  void close() {
    endAttempt();
    List<Thread> hooks = new ArrayList<>(shutdownHooks);
    shutdownHooks.clear();
    ShutdownHooks.run(this, hooks);
    closed = true;
    cleanups.forEach(Runnable::run);
    Registries.evict(this);
  }
}
