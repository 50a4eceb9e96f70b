package io.millrace.benchmarks;

import io.millrace.benchmarks.workload.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** One contestant, which runs each program in a process of its own. */
interface Engine {
  /** Which of the table's ratios an engine's time is the measure for. */
  enum Role {
    MILLRACE,
    JVM_PEER,
    NATIVE_PEER
  }

  String name();

  Role role();

  boolean runs(Program program);

  /** The command line for a program that it {@link #runs}. Builds the engine if need be. */
  List<String> command(Program program, Path input, Path output)
      throws IOException, InterruptedException;

  /** Runs its {@link #command}. */
  default Measurement measure(List<String> command, Path directory, Path log)
      throws IOException, InterruptedException {
    return Measurement.of(command, directory, log);
  }

  /** Every engine, peers first: the first one to finish gives the answer that others must match. */
  static List<Engine> all(Path checkout) {
    Path peers = checkout.resolve("benchmarks/peers");
    return List.of(
        new TunedHadoop(checkout.resolve("benchmarks")),
        DataflowPeer.duckDb(peers),
        DataflowPeer.sparkSql(peers),
        DataflowPeer.sparkRdd(peers),
        DataflowPeer.flink(peers),
        new Millrace("pipelined", checkout, List.of()),
        new Millrace("materialized", checkout, List.of("millrace.mode=materialized")));
  }
}
