package io.millrace.dataflow.internal.codec;

import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.HashSet;
import java.util.Set;

/** Finds, before there is any value, a declared type whose values cannot be written. */
final class TypeCheck {
  private final Class<?> root;
  private final Forms forms = new Forms(new TypeTable(ClassLoader.getSystemClassLoader()));
  private final Set<Class<?>> seen = new HashSet<>();

  TypeCheck(Class<?> root) {
    this.root = root;
  }

  void run() {
    try {
      check(root);
    } catch (Unwritable e) {
      throw e.explain(root);
    }
  }

  private void check(Class<?> type) {
    if (type.isPrimitive() || isOpen(type) || Slot.needsNoForm(type) || !seen.add(type)) {
      return;
    }
    if (type.isArray()) {
      checkMember(type.getComponentType(), "[]");
    } else if (type.isRecord()) {
      for (RecordComponent component : type.getRecordComponents()) {
        checkMember(component.getType(), "." + component.getName());
      }
    } else if (!Modifier.isAbstract(type.getModifiers())) {
      forms.of(type);
    }
  }

  private void checkMember(Class<?> type, String step) {
    try {
      check(type);
      if (Container.isContainer(type) && !Container.anyFits(type)) {
        throw Container.unfit(type);
      }
    } catch (Unwritable e) {
      throw e.within(step);
    }
  }

  private static boolean isOpen(Class<?> type) {
    return type == Object.class || type == Void.class;
  }
}
