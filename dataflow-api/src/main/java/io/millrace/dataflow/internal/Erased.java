package io.millrace.dataflow.internal;

import org.jspecify.annotations.Nullable;

/** Where the runtime's untyped, nullable elements meet the types that the API has checked. */
public final class Erased {
  private Erased() {}

  @SuppressWarnings({"unchecked", "NullAway", "TypeParameterUnusedInFormals"})
  public static <T> T cast(@Nullable Object element) {
    return (T) element;
  }
}
