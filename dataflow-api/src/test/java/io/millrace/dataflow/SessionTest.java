package io.millrace.dataflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.cluster.Cluster;
import io.millrace.core.tracker.JobStatus;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.junit.Rule;
import org.junit.Test;

/** What a dataflow keeps between actions, after failures and interrupts too. */
public class SessionTest {
  private static final AtomicReference<Dataset<Long>> REACHABLE = new AtomicReference<>();

  @Rule public final Flows flows = new Flows();

  /** Nothing announces a deletion, so this runs actions until the files have gone. */
  private static void awaitNoPages(Dataflow flow) throws IOException {
    while (hasPages(flow)) {
      flow.of(1L).count();
    }
  }

  private static boolean hasPages(Dataflow flow) throws IOException {
    Path scratch = Cluster.of(flow.configuration()).scratch(flow.configuration());
    File[] exchanges = scratch.toFile().listFiles(file -> file.getName().endsWith(".exchange"));
    return Arrays.stream(exchanges).anyMatch(SessionTest::holdsFiles);
  }

  /** Java's walk of a tree throws if a file is deleted under it. */
  private static boolean holdsFiles(File file) {
    File[] children = file.listFiles();
    return file.isFile()
        || (children != null && Arrays.stream(children).anyMatch(SessionTest::holdsFiles));
  }

  private Dataset<String> keptInFiles(Dataflow flow) throws IOException {
    Dataset<String> kept = flow.of("a").checkpoint();
    assertThat(kept.count()).isEqualTo(1);
    assertThat(hasPages(flow)).isTrue();
    return kept;
  }

  @Test(timeout = 10_000)
  public void aCacheCanBeDroppedAfterALoopOverItWasExplained() throws IOException {
    Dataflow flow = flows.open();
    Dataset<String> kept = keptInFiles(flow);

    assertThat(flow.of("b").iterate(2, state -> state.union(kept)).explain().toString())
        .contains("kept result");
    kept.uncache();

    awaitNoPages(flow);
  }

  @Test(timeout = 10_000)
  public void aCacheCanBeDroppedAfterAnActionOnItHasFailed() throws IOException {
    Dataflow flow = flows.open();
    Dataset<String> kept = keptInFiles(flow);

    assertThatThrownBy(() -> kept.union(flow.readLines(flows.path("missing"))).count())
        .hasMessageContaining("missing");
    kept.uncache();

    awaitNoPages(flow);
  }

  @Test
  public void aCacheIsWholeThoughAnAccumulatorFailedWhileItWasFilled() {
    Dataflow flow = flows.open("millrace.slots=4");
    Counter counter = flow.counter();
    Dataset<Long> cached =
        flow.range(0, 4)
            .map(
                n -> {
                  counter.add(Long.MAX_VALUE);
                  return n;
                })
            .cache();

    assertThatThrownBy(cached::count).hasMessageContaining("overflowed");
    assertThat(cached.collect()).containsExactly(0L, 1L, 2L, 3L);
  }

  @Test
  public void anAccumulatorKeepsWhatAReusedObjectHeld() {
    Dataflow flow = flows.open("millrace.slots=1");
    Accumulator<long[]> largest = flow.accumulator((a, b) -> a[0] >= b[0] ? a : b);
    long[] reused = new long[1];

    Dataset<Long> watched =
        flow.of(3L, 9L, 1L)
            .map(
                n -> {
                  reused[0] = n;
                  largest.add(reused);
                  return n;
                });

    assertThat(watched.count()).isEqualTo(3);
    assertThat(largest.value().orElseThrow()).containsExactly(9);
  }

  @Test(timeout = 10_000)
  public void anActionInAFunctionFailsInsteadOfWaitingForItself() {
    Dataset<Long> numbers = flows.open().of(1L);
    REACHABLE.set(numbers);

    assertThatThrownBy(() -> numbers.map(n -> REACHABLE.get().count()).collect())
        .hasMessageContainingAll("count at SessionTest.java", "only the driver");
  }

  @Test
  public void anInterruptedThreadStillEndsTheJob() throws Exception {
    Dataflow flow = flows.open();
    assertThat(flow.of(1L).count()).isEqualTo(1);

    Thread.currentThread().interrupt();
    try {
      flow.close();
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }

    assertThat(Cluster.of(flow.configuration()).jobTracker().jobs()).allMatch(JobStatus::hasEnded);
  }

  @Test(timeout = 20_000)
  public void anInterruptAtAnyMomentLeavesTheDataflowUsable() throws Exception {
    Dataflow flow = flows.open();
    Dataset<Long> distinct = flow.range(0, 10).distinct();
    Random random = new Random(1);
    // Hadoop's Shell swallows an interrupt that arrives while the first action loads it.
    assertThat(distinct.count()).isEqualTo(10);

    for (int i = 0; i < 20; i++) {
      Thread actions = new Thread(() -> countUntilInterrupted(distinct));
      actions.start();
      LockSupport.parkNanos(random.nextInt(5_000_000));
      actions.interrupt();
      actions.join();

      assertThat(distinct.count()).isEqualTo(10);
    }
  }

  private static void countUntilInterrupted(Dataset<Long> numbers) {
    assertThatThrownBy(() -> LongStream.generate(numbers::count).sum())
        .hasMessageContaining("interrupted");
  }

  @Test
  public void threadsShareADataflowAndRunOthersBesideIt() {
    Dataflow shared = flows.open();
    Dataset<Long> cached = shared.range(0, 100).cache();
    List<CompletableFuture<Long>> counts = new ArrayList<>();

    for (int i = 0; i < 4; i++) {
      counts.add(
          CompletableFuture.supplyAsync(
              () -> {
                try (Dataflow own = Dataflow.create(shared.configuration())) {
                  return own.from(cached.distinct().collect()).distinct().count();
                }
              },
              work -> new Thread(work).start()));
    }

    assertThat(counts).extracting(CompletableFuture::join).containsOnly(100L);
  }
}
