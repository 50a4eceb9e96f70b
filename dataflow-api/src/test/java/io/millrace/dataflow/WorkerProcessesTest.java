package io.millrace.dataflow;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import io.millrace.dataflow.function.Emitter;
import java.io.File;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.LongStream;
import org.junit.Rule;
import org.junit.Test;

/** What one JVM hides: hashes that differ between processes, and the loss of one. */
public class WorkerProcessesTest {
  enum Colour {
    RED,
    GREEN,
    BLUE
  }

  @SuppressWarnings("ArrayRecordComponent") // Its identity hash is the point.
  record Label(Colour colour, byte[] code) {}

  @Rule public final Flows flows = new Flows();

  private Dataflow open() {
    return flows.open(
        "millrace.isolation=process",
        // Identity hashes are counted up, so each process can shift its own.
        "mapred.child.java.opts=-Xmx128m -XX:TieredStopAtLevel=1 -XX:+UnlockExperimentalVMOptions"
            + " -XX:hashCode=3");
  }

  @Test
  public void enumsAndArraysGroupAlikeInEveryProcess() {
    Dataflow flow = open();
    String meeting = flows.path("meeting");
    Accumulator<Set<Integer>> hashes = flow.accumulator((a, b) -> Set.copyOf(Sets.union(a, b)));
    Dataset<Label> labels =
        flow.range(0, 600)
            .mapPartitions(
                (Iterable<Long> numbers, Emitter<Label> out) -> {
                  Meeting.await(meeting, 2);
                  for (long i = 0; i < ProcessHandle.current().pid() % 1000; i++) {
                    var unused = System.identityHashCode(new Object());
                  }
                  hashes.add(Set.of(Colour.RED.hashCode()));
                  for (long n : numbers) {
                    out.emit(
                        new Label(
                            List.of(Colour.values()).get((int) n % 3),
                            new byte[] {(byte) (n % 2)}));
                  }
                })
            .cache();

    assertThat(labels.keyBy(Label::colour).repartition(5).count().values().collect())
        .containsExactly(200L, 200L, 200L);
    assertThat(labels.keyBy(Label::code).repartition(5).count().values().collect())
        .containsExactly(300L, 300L);
    assertThat(labels.keyBy(label -> label).repartition(5).count().values().collect())
        .hasSize(6)
        .containsOnly(100L);
    assertThat(hashes.value().orElseThrow()).hasSize(2);
  }

  @Test
  public void aSortKeepsItsBoundsWhenItsInputIsLostAndComesOutDifferently() throws Exception {
    Dataflow flow = open();
    File killed = new File(flows.path("killed"));
    String meeting = flows.path("meeting");
    Counter made = flow.counter();

    flow.range(0, 10_000)
        .mapPartitions(
            (Iterable<Long> ids, Emitter<Pair<Integer, Long>> out) -> {
              Meeting.await(meeting, 2);
              for (long id : ids) {
                made.increment();
                out.emit(new Pair<>(ThreadLocalRandom.current().nextInt(100_000, 999_999), id));
              }
            })
        .sort(Order.by(Pair::key), 4)
        .map(
            pair -> {
              if (pair.key() > 900_000 && killed.createNewFile()) {
                Runtime.getRuntime().halt(1);
              }
              return pair.key() + " " + pair.value();
            })
        .writeLines(flows.path("out"));

    List<String> lines = flows.lines("out");
    assertThat(killed).exists();
    assertThat(new File(meeting).list()).as("runs of the first stage").hasSizeGreaterThan(2);
    assertThat(lines.stream().map(line -> line.substring(0, 6))).isSorted();
    assertThat(lines.stream().map(line -> Long.valueOf(line.substring(7))).sorted().toList())
        .isEqualTo(LongStream.range(0, 10_000).boxed().toList());
    assertThat(made.value()).isEqualTo(10_000);
  }
}
