package io.millrace.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.cli.Terminal;
import io.millrace.cli.Terminal.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.Before;
import org.junit.Rule;

/** Tests that hold Millrace to stock Hadoop's answer. Each starts with a log of visits in "in". */
abstract class Comparison {
  static final int VISITS = 6000;

  @Rule public final Terminal terminal = new Terminal();

  /** Picks what must agree out of a run. */
  interface Reading<T> {
    T of(Outcome run, Path output) throws IOException;
  }

  @Before
  public final void writeVisits() throws IOException {
    Random random = new Random(1);
    // Maps are numbered by the size of their input, so no two files are equally long.
    for (int file = 1; file <= 3; file++) {
      StringBuilder log = new StringBuilder();
      for (int i = 0; i < file * VISITS / 6; i++) {
        log.append(
            "u%d\t%d\t/item/%d\t%d\n"
                .formatted(random.nextInt(150), i, random.nextInt(500), random.nextInt(300)));
      }
      terminal.write("in/" + file, log.toString());
    }
  }

  /** Stock Hadoop's answer, once each of the runners has given the same. */
  final <T> T agreed(List<Runner> runners, Client client, String arguments, Reading<T> reading)
      throws IOException, InterruptedException {
    T stock = answer(Runner.STOCK, client, arguments, reading);
    for (Runner runner : runners) {
      assertThat(answer(runner, client, arguments, reading)).as(runner.name()).isEqualTo(stock);
    }
    return stock;
  }

  final <T> T answer(Runner runner, Client client, String arguments, Reading<T> reading)
      throws IOException, InterruptedException {
    return reading.of(runner.run(terminal, client, arguments), terminal.path(runner.output()));
  }
}
