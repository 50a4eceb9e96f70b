package io.millrace.dataflow.internal.hadoop;

import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.Pair;
import io.millrace.dataflow.function.EmitFunction;
import io.millrace.dataflow.function.Emitter;
import io.millrace.dataflow.internal.run.RunningTask;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.AbstractMap.SimpleImmutableEntry;
import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs a mapper over each partition, from its setup to its cleanup. */
public final class MapperCalls implements EmitFunction<Iterable<Pair<?, ?>>, Pair<?, ?>> {
  private static final long serialVersionUID = 1;

  private final UserClass mapper;
  private transient UserClass.@Nullable InTask inTask;

  public MapperCalls(UserClass mapper) {
    this.mapper = mapper;
  }

  @Override
  public void apply(Iterable<Pair<?, ?>> partition, Emitter<Pair<?, ?>> results) throws Exception {
    RunningTask running = RunningTask.current();
    if (inTask == null) {
      inTask = mapper.new InTask(running.task());
    }
    try (UserClass.Run run = inTask.begin(running.partition())) {
      Copier copier = new Copier(inTask.outside(), run.attempt.conf());
      Iterator<?> elements = partition.iterator();
      Iterator<Map.Entry<Object, Object>> records =
          new Iterator<>() {
            @Override
            public boolean hasNext() {
              run.leave();
              boolean more = elements.hasNext();
              run.enter();
              return more;
            }

            @Override
            public Map.Entry<Object, Object> next() {
              run.leave();
              Pair<?, ?> pair = mapper.pair(elements.next());
              run.enter();
              try {
                return run.hasOwnClasses()
                    ? new SimpleImmutableEntry<>(copier.copy(pair.key()), copier.copy(pair.value()))
                    : new SimpleImmutableEntry<>(pair.key(), pair.value());
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            }
          };
      run.enter();
      run.attempt.map(records, run.collector(results), this::noSplit);
    }
  }

  private DataflowException noSplit() {
    return new DataflowException(
        mapper.name() + " asks for its input split, but as an operator it reads a dataset");
  }
}
