package io.millrace.dataflow.internal.narrow;

import io.millrace.dataflow.function.Condition;
import io.millrace.dataflow.function.EmitFunction;
import io.millrace.dataflow.function.Emitter;
import io.millrace.dataflow.function.MapFunction;
import io.millrace.dataflow.function.PairFunction;
import io.millrace.dataflow.internal.Erased;
import io.millrace.dataflow.internal.run.RunningTask;
import io.millrace.dataflow.internal.step.Outlet;
import io.millrace.dataflow.internal.step.Receiver;
import io.millrace.dataflow.internal.step.Step;
import io.millrace.dataflow.internal.step.StepContext;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A step that calls a user's function on each element. */
public final class Elementwise implements Step {
  private static final long serialVersionUID = 1;

  /** What is done with the function's result. */
  public enum Kind {
    /** A {@link MapFunction} of the value gives the new value. */
    MAP,
    /** A {@link PairFunction} of key and value gives the new value. */
    MAP_PAIR,
    /** A {@link MapFunction} of the value gives the key. */
    KEY,
    /** A {@link Condition} on the value. */
    FILTER,
    /** A {@link PairFunction} of key and value says whether to keep them. */
    FILTER_PAIR,
    /** The value is an iterable of new values. Takes no function. */
    FLATTEN,
    /** An {@link EmitFunction} of the value emits new values. */
    EMIT
  }

  private final Kind kind;
  private final @Nullable Serializable function;

  public Elementwise(Kind kind, @Nullable Serializable function) {
    this.kind = kind;
    this.function = function;
  }

  @Override
  public Receiver open(StepContext context, Receiver next) throws Exception {
    Class<?> type =
        switch (kind) {
          case MAP -> Map.class;
          case MAP_PAIR -> MapPair.class;
          case KEY -> Key.class;
          case FILTER -> Filter.class;
          case FILTER_PAIR -> FilterPair.class;
          case FLATTEN -> Flatten.class;
          case EMIT -> Emit.class;
        };
    if (RunningTask.current().isLarge()) {
      type = OwnCode.of(type, function == null ? kind : function, next);
    }
    Object[] arguments = function == null ? new Object[] {next} : new Object[] {function, next};
    return (Receiver) type.getDeclaredConstructors()[0].newInstance(arguments);
  }

  static final class Map extends Receiver {
    private final MapFunction<Object, Object> function;
    private final Receiver next;

    Map(MapFunction<Object, Object> function, Receiver next) {
      this.function = function;
      this.next = next;
    }

    @Override
    public void accept(@Nullable Object key, @Nullable Object value) throws Exception {
      next.accept(key, function.apply(Erased.cast(value)));
    }
  }

  static final class MapPair extends Receiver {
    private final PairFunction<Object, Object, Object> function;
    private final Receiver next;

    MapPair(PairFunction<Object, Object, Object> function, Receiver next) {
      this.function = function;
      this.next = next;
    }

    @Override
    public void accept(@Nullable Object key, @Nullable Object value) throws Exception {
      next.accept(key, function.apply(Erased.cast(key), Erased.cast(value)));
    }
  }

  static final class Key extends Receiver {
    private final MapFunction<Object, Object> function;
    private final Receiver next;

    Key(MapFunction<Object, Object> function, Receiver next) {
      this.function = function;
      this.next = next;
    }

    @Override
    public void accept(@Nullable Object key, @Nullable Object value) throws Exception {
      next.accept(function.apply(Erased.cast(value)), value);
    }
  }

  static final class Filter extends Receiver {
    private final Condition<Object> condition;
    private final Receiver next;

    Filter(Condition<Object> condition, Receiver next) {
      this.condition = condition;
      this.next = next;
    }

    @Override
    public void accept(@Nullable Object key, @Nullable Object value) throws Exception {
      if (condition.test(Erased.cast(value))) {
        next.accept(key, value);
      }
    }
  }

  static final class FilterPair extends Receiver {
    private final PairFunction<Object, Object, Boolean> condition;
    private final Receiver next;

    FilterPair(PairFunction<Object, Object, Boolean> condition, Receiver next) {
      this.condition = condition;
      this.next = next;
    }

    @Override
    public void accept(@Nullable Object key, @Nullable Object value) throws Exception {
      if (condition.apply(Erased.cast(key), Erased.cast(value))) {
        next.accept(key, value);
      }
    }
  }

  static final class Flatten extends Receiver {
    private final Receiver next;

    Flatten(Receiver next) {
      this.next = next;
    }

    @Override
    public void accept(@Nullable Object key, @Nullable Object value) throws Exception {
      if (value == null) {
        throw new NullPointerException("The function of flatMap has returned null");
      }
      for (Object element : (Iterable<?>) value) {
        next.accept(key, element);
      }
    }
  }

  /** Is its own emitter, so that a copy of the class has a copy of that call too. */
  static final class Emit extends Receiver implements Emitter<Object> {
    private final EmitFunction<Object, Object> function;
    private final Receiver next;
    private final Outlet<Object> failures;
    private @Nullable Object key;

    Emit(EmitFunction<Object, Object> function, Receiver next) {
      this.function = function;
      this.next = next;
      failures = new Outlet<>(next);
    }

    @Override
    public void accept(@Nullable Object key, @Nullable Object value) throws Exception {
      this.key = key;
      try {
        function.apply(Erased.cast(value), this);
      } finally {
        failures.check();
      }
    }

    @Override
    public void emit(Object value) {
      try {
        next.accept(key, value);
      } catch (Exception | Error e) {
        throw failures.unwind(e);
      }
    }
  }
}
