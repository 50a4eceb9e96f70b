package io.millrace.dataflow.internal.ship;

import io.millrace.dataflow.Dataflow;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.Dataset;
import io.millrace.dataflow.KeyedDataset;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.jspecify.annotations.Nullable;

/** Serializes a function when its operator is made, so that it fails at the user's own line. */
public final class Trial extends ObjectOutputStream {
  private final List<Object> written = new ArrayList<>();

  private Trial() throws IOException {
    super(OutputStream.nullOutputStream());
    enableReplaceObject(true);
  }

  /**
   * Checks that a function can be shipped.
   *
   * @param operator its name and place, for the message
   * @return the class that it is declared to return if it is a lambda, and otherwise Object
   */
  public static Class<?> of(Object function, Object operator) {
    Objects.requireNonNull(function, "An operator's argument is null");
    try (Trial trial = new Trial()) {
      try {
        trial.writeObject(function);
      } catch (IOException e) {
        throw new DataflowException(operator + " cannot be sent to tasks: " + trial.reason(e));
      }
      return trial.written.get(0) instanceof SerializedLambda lambda
          ? returnType(lambda, function.getClass().getClassLoader())
          : Object.class;
    } catch (IOException | ClassNotFoundException e) {
      throw new DataflowException(operator + " cannot be sent to tasks: " + e, e);
    }
  }

  @Override
  protected Object replaceObject(Object object) {
    written.add(object);
    return object;
  }

  private static Class<?> returnType(SerializedLambda lambda, ClassLoader loader)
      throws ClassNotFoundException {
    String signature = lambda.getInstantiatedMethodType();
    String type = signature.substring(signature.indexOf(')') + 1).replace('/', '.');
    return switch (type.charAt(0)) {
      case 'L' -> Class.forName(type.substring(1, type.length() - 1), false, loader);
      case '[' -> Class.forName(type, false, loader);
      default -> Object.class;
    };
  }

  private String reason(IOException failure) {
    for (int i = 0; i < written.size(); i++) {
      Object culprit = written.get(i);
      if (!(culprit instanceof Serializable)) {
        return holder(culprit, written.subList(0, i))
            + " "
            + culprit.getClass().getName()
            + ", which is not Serializable. "
            + advice(culprit);
      }
    }
    return failure.toString();
  }

  private static String advice(Object culprit) {
    if (culprit instanceof Dataset
        || culprit instanceof KeyedDataset
        || culprit instanceof Dataflow) {
      return "Only the driver can use datasets. To read one in a function, use mapWith or a join";
    }
    return culprit instanceof Record
        ? "Add \"implements Serializable\" to the record"
        : "Copy what it needs into local variables, make the object inside mapPartitions, or pass"
            + " data through Dataflow.broadcast";
  }

  private static String holder(Object culprit, List<Object> earlier) {
    for (int i = earlier.size() - 1; i >= 0; i--) {
      Object candidate = earlier.get(i);
      if (candidate instanceof SerializedLambda lambda
          && lambda.getCapturedArgCount() > 0
          && lambda.getCapturedArg(0) == culprit
          && lambda.getCapturingClass().replace('/', '.').equals(culprit.getClass().getName())) {
        return "it uses a field or method of the enclosing";
      }
      String field = fieldHolding(candidate, culprit);
      if (field != null) {
        return "the field " + field + " of " + candidate.getClass().getName() + " holds a";
      }
    }
    return "it captures a";
  }

  private static @Nullable String fieldHolding(Object owner, Object value) {
    for (Field field : FieldUtils.getAllFieldsList(owner.getClass())) {
      try {
        if (!Modifier.isStatic(field.getModifiers())
            && field.trySetAccessible()
            && field.get(owner) == value) {
          return field.getName();
        }
      } catch (IllegalAccessException e) {
        throw new LinkageError(e.getMessage(), e);
      }
    }
    return null;
  }
}
