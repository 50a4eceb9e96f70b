package io.millrace.cli.faults;

import io.millrace.dataflow.Counter;
import io.millrace.dataflow.Dataflow;
import io.millrace.dataflow.function.Emitter;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** The {@link Script} as a dataflow program. */
final class ScriptedFlow {
  private ScriptedFlow() {}

  static List<Long> run(Configuration conf, String input, String output) {
    Script script = Script.of(conf);
    try (Dataflow flow = Dataflow.create(conf)) {
      Counter produced = flow.counter();
      Counter consumed = flow.counter();
      flow.readLines(input)
          .mapPartitions(
              (Iterable<String> lines, Emitter<String> out) ->
                  script.produce(lines, counting(produced, out)))
          .partitionBy(Script.CONSUMERS, row -> Script.field(row, 0))
          .mapPartitions(
              (Iterable<String> rows, Emitter<String> out) ->
                  script.consume(rows, counting(consumed, out)))
          .writeLines(output);
      return List.of(produced.value(), consumed.value());
    }
  }

  private static Script.Out counting(Counter counter, Emitter<String> out) {
    return record -> {
      counter.increment();
      out.emit(record);
    };
  }
}
