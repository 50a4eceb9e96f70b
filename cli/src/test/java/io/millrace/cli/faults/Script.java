package io.millrace.cli.faults;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/**
 * The user code of both APIs. A producer that runs again reverses its records and sends each to
 * another consumer, unless it is steady. Every line of output tells which runs it came through.
 */
record Script(Gate gate, boolean steady) implements Serializable {
  static final int RECORDS = 10_000;
  static final int PRODUCERS = 4;
  static final int CONSUMERS = 4;
  static final String STEADY = "script.steady";

  /** Where a task's records go. */
  interface Out {
    void emit(String record) throws IOException, InterruptedException;
  }

  static Script of(Configuration conf) {
    return new Script(Gate.of(conf), conf.getBoolean(STEADY, false));
  }

  /** A word of a record, as a number. */
  static int field(String record, int index) {
    return Integer.parseInt(record.split(" ", -1)[index]);
  }

  static int producerOf(int id) {
    return id / (RECORDS / PRODUCERS);
  }

  /** Turns "ID PADDING" into "CONSUMER RUN ID PADDING". */
  void produce(Iterable<String> input, Out out) throws IOException, InterruptedException {
    List<String> lines = new ArrayList<>();
    input.forEach(lines::add);
    String name = "producer " + producerOf(field(lines.get(0), 0));
    int earlier = gate.pass(name + " start");
    int run = steady ? 0 : earlier;
    if (run % 2 == 1) {
      Collections.reverse(lines);
    }
    lines.replaceAll(line -> (field(line, 0) + run) % CONSUMERS + " " + run + " " + line);
    emitInHalves(name, lines, out);
  }

  /** Gives "ID PRODUCER'S-RUN CONSUMER RUN", and hides any trouble with its input. */
  void consume(Iterable<String> input, Out out) throws IOException, InterruptedException {
    List<String> rows = new ArrayList<>();
    try {
      input.forEach(rows::add);
    } catch (RuntimeException e) {
      gate.pass("swallowed");
      return;
    }
    int consumer = field(rows.get(0), 0);
    int run = gate.pass("consumer " + consumer + " start");
    rows.replaceAll(row -> field(row, 2) + " " + field(row, 1) + " " + consumer + " " + run);
    emitInHalves("consumer " + consumer, rows, out);
  }

  private void emitInHalves(String name, List<String> records, Out out)
      throws IOException, InterruptedException {
    for (int i = 0; i < records.size(); i++) {
      if (i == records.size() / 2) {
        gate.pass(name + " half");
      }
      out.emit(records.get(i));
    }
  }
}
