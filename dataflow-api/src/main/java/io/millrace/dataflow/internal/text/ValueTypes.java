package io.millrace.dataflow.internal.text;

import com.google.common.reflect.TypeToken;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Optional;

/** What components hold, as far as their declarations tell. */
public final class ValueTypes {
  private ValueTypes() {}

  /** The component's class, or what is inside if that is {@code Optional}. */
  public static Class<?> unwrapped(RecordComponent component) {
    return component.getType() == Optional.class
        ? raw(argument(component.getGenericType(), 0))
        : component.getType();
  }

  public static Class<?> raw(Type type) {
    if (type instanceof ParameterizedType generic) {
      return (Class<?>) generic.getRawType();
    }
    return type instanceof Class<?> plain ? plain : TypeToken.of(type).getRawType();
  }

  /** A type argument, or {@code Object} for a raw type. */
  public static Type argument(Type type, int index) {
    return type instanceof ParameterizedType generic
        ? generic.getActualTypeArguments()[index]
        : Object.class;
  }
}
