package io.millrace.dataflow.internal.narrow;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.io.Resources;
import io.millrace.dataflow.internal.step.Receiver;
import java.io.IOException;
import java.lang.invoke.MethodHandles;

/**
 * Gives each place where an operator is used a copy of its class. The JIT compiler keeps one
 * profile for each class, so only then does it see a single function and a single next operator,
 * and compile the chain into one loop.
 */
final class OwnCode {
  private static final int MAX_COPIES = 1024;

  /** By the names of classes, which unlike the classes keep no loader alive. */
  private static final Cache<String, Class<?>> COPIES =
      CacheBuilder.newBuilder().maximumSize(MAX_COPIES).build();

  private OwnCode() {}

  /** The copy of a class of this package for these neighbours. */
  static Class<?> of(Class<?> template, Object function, Receiver next)
      throws IOException, IllegalAccessException {
    String place = template.getName() + function.getClass().getName() + next.getClass().getName();
    Class<?> copy = COPIES.getIfPresent(place);
    if (copy != null) {
      return copy;
    }
    String file = "/" + template.getName().replace('.', '/') + ".class";
    byte[] code = Resources.toByteArray(Resources.getResource(template, file));
    Class<?> made = MethodHandles.lookup().defineHiddenClass(code, true).lookupClass();
    return COPIES.asMap().computeIfAbsent(place, absent -> made);
  }
}
