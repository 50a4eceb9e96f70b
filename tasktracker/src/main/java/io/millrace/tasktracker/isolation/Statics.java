package io.millrace.tasktracker.isolation;

import io.millrace.tasktracker.isolation.Snapshot.OpaqueException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Tells whether the static state of one loader's classes is still what a new JVM would have. */
final class Statics {
  private final JobClassPath classPath;
  private final Map<Class<?>, ClassFile> withInitializer = new ConcurrentHashMap<>();
  private final Queue<Class<?>> withoutInitializer = new ConcurrentLinkedQueue<>();
  private final Map<Class<?>, Snapshot> initialized = new ConcurrentHashMap<>();

  /** The registered comparators. Empty for one that the next job must not inherit in any state. */
  private final Map<Object, Optional<Snapshot>> comparators =
      Collections.synchronizedMap(new IdentityHashMap<>());

  private volatile @Nullable String spoiled;
  private volatile boolean hostsKnownLibrary;

  Statics(JobClassPath classPath) {
    this.classPath = classPath;
  }

  void defined(Class<?> type, ClassFile file) {
    if (KnownLibraries.CLASSES.matches(file.name)) {
      hostsKnownLibrary = true;
    }
    if (file.member(ClassFile.INITIALIZER) != null) {
      withInitializer.put(type, file);
    } else if (file.hasStaticVariables()) {
      withoutInitializer.add(type);
    }
  }

  /** Called as the last step of a class's initializer, which it must never fail. */
  void initialized(Class<?> type) {
    if (spoiled != null) {
      return;
    }
    try {
      if (isKnown(type)) {
        withInitializer.remove(type);
        return;
      }
      initialized.put(type, Snapshot.ofStatics(type));
      for (Map.Entry<Object, Object> defined :
          Registries.comparatorsOf(type.getClassLoader()).entrySet()) {
        if (!comparators.containsKey(defined.getValue())) {
          // Unless the key class registers it itself, another job may use the key without it.
          comparators.put(
              defined.getValue(),
              type.equals(defined.getKey())
                  ? snapshotIfVisible(defined.getValue())
                  : Optional.empty());
        }
      }
    } catch (OpaqueException e) {
      spoil(type.getName() + " holds " + e.getMessage());
    } catch (RuntimeException | LinkageError e) {
      spoil("the statics of " + type.getName() + " cannot be read: " + e);
    }
  }

  private boolean isKnown(Class<?> type) {
    return hostsKnownLibrary
        && KnownLibraries.WITH_DEPENDENCIES.matches(type.getName().replace('.', '/'));
  }

  private static Optional<Snapshot> snapshotIfVisible(Object comparator) {
    try {
      return Optional.of(Snapshot.ofObject(comparator));
    } catch (OpaqueException e) {
      return Optional.empty();
    }
  }

  void spoil(String reason) {
    spoiled = reason;
  }

  boolean isSpoiled() {
    return spoiled != null;
  }

  /**
   * Why another attempt must not use these classes. The fields of a registered comparator count
   * only between jobs: they are scratch space, or were derived from the job's configuration.
   */
  Optional<String> whyUsed(boolean sameJob) {
    try {
      String reason = spoiled != null ? spoiled : findChange(sameJob);
      return Optional.ofNullable(reason != null ? reason : spoiled);
    } catch (OpaqueException | RuntimeException | LinkageError e) {
      return Optional.of("statics cannot be read: " + e);
    }
  }

  private @Nullable String findChange(boolean sameJob) throws OpaqueException {
    for (Class<?> type : withoutInitializer) {
      if (!isKnown(type) && mayBeInitialized(type) && !Snapshot.holdsDefaults(type)) {
        return "a static of " + type.getName() + " was set";
      }
    }
    for (Map.Entry<Class<?>, Snapshot> entry : initialized.entrySet()) {
      String name = entry.getKey().getName();
      if (!entry.getValue().isUnchanged()) {
        return "a static of " + name + " changed";
      }
      ClassFile file = withInitializer.get(entry.getKey());
      Optional<String> doubt =
          file == null ? Optional.of("is unknown") : classPath.whyUnrepeatable(file);
      if (doubt.isPresent()) {
        return "the initializer of " + name + " " + doubt.get();
      }
    }
    if (!sameJob && hostsKnownLibrary) {
      return "a library's statics are another job's";
    }
    if (!sameJob) {
      for (Map.Entry<Object, Optional<Snapshot>> entry : comparators.entrySet()) {
        if (entry.getValue().isEmpty() || !entry.getValue().get().isUnchanged()) {
          return "the comparator " + entry.getKey().getClass().getName() + " is another job's";
        }
      }
    }
    return null;
  }

  /** Reading a field would otherwise run an initializer that the task never asked for. */
  private boolean mayBeInitialized(Class<?> type) {
    for (Class<?> above = type.getSuperclass(); above != null; above = above.getSuperclass()) {
      if (withInitializer.containsKey(above) && !initialized.containsKey(above)) {
        return false;
      }
    }
    return true;
  }
}
