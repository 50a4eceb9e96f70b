package io.millrace.dataflow.internal.aggregate;

import io.millrace.dataflow.DataflowException;
import java.io.Serializable;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/**
 * A fold of the primitives that a user's function gives, which skips null.
 *
 * <p>A reference to an accessor of a boxed number also compiles as such a function, and then throws
 * when it unboxes null. The first time that happens, the fold finds the accessor and from then on
 * asks it first, so numbers that are never null pay nothing.
 */
abstract class NumberFold extends Fold {
  /** Whether each row of the batch has a number. */
  final boolean[] present = new boolean[Rows.CAPACITY];

  private final Serializable function;
  private @Nullable Method boxedAccessor;

  NumberFold(Serializable function) {
    this.function = function;
  }

  /** Keeps what the function gives. */
  abstract void takeNumber(Object element, int row) throws Exception;

  @Override
  final void take(@Nullable Object element, int row) throws Exception {
    if (element == null || (boxedAccessor != null && boxedAccessor.invoke(element) == null)) {
      present[row] = false;
      return;
    }
    try {
      takeNumber(element, row);
      present[row] = true;
    } catch (NullPointerException e) {
      if (boxedAccessor != null) {
        throw e;
      }
      boxedAccessor = findAccessor(e);
      take(element, row);
    }
  }

  private Method findAccessor(NullPointerException failure) {
    try {
      Method writeReplace = function.getClass().getDeclaredMethod("writeReplace");
      writeReplace.setAccessible(true);
      if (writeReplace.invoke(function) instanceof SerializedLambda lambda && isAccessor(lambda)) {
        String owner = lambda.getImplClass().replace('/', '.');
        Method accessor =
            Class.forName(owner, false, function.getClass().getClassLoader())
                .getDeclaredMethod(lambda.getImplMethodName());
        accessor.trySetAccessible();
        return accessor;
      }
    } catch (ReflectiveOperationException e) {
      failure.addSuppressed(e);
    }
    throw new DataflowException(
        "The function of a sum, mean, minimum or maximum met a null. To skip null numbers, pass a"
            + " reference to their accessor, such as Order::discount, or filter them out first",
        failure);
  }

  private static boolean isAccessor(SerializedLambda lambda) {
    int kind = lambda.getImplMethodKind();
    return (kind == MethodHandleInfo.REF_invokeVirtual
            || kind == MethodHandleInfo.REF_invokeInterface)
        && lambda.getImplMethodSignature().startsWith("()L");
  }
}
