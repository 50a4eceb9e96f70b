package io.millrace.cli.faults;

import static io.millrace.core.tracker.AttemptOutcome.Result.FAILED;
import static io.millrace.core.tracker.AttemptOutcome.Result.KILLED;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import io.millrace.cli.faults.Gates.Hold;
import io.millrace.core.graph.Storage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** Pages that vanish or rot on disk while consumers fill every slot. */
@RunWith(Parameterized.class)
public class LostPages extends OnTheCluster {
  private final Api api;
  private final Storage mode;

  public LostPages(Api api, Storage mode) {
    this.api = api;
    this.mode = mode;
  }

  @Parameterized.Parameters(name = "{0} {1}")
  public static List<Object[]> variants() {
    return bothApisInBothModes();
  }

  /** Returns once one consumer has finished, two hold the slots, and one has read nothing. */
  private static List<Hold> startAndFillTheSlots(Run run) throws Exception {
    Hold second = run.gates.holdAfter(1, "consumer . start");
    Hold third = run.gates.hold("consumer . start");
    run.start();
    assertThat(second.await()).isNotEqualTo(third.await());
    return List.of(second, third);
  }

  /** Rewrites or, without a damage, deletes the file of one producing task's first attempt. */
  private static void harm(Run run, int producer, @Nullable UnaryOperator<byte[]> damage)
      throws Exception {
    String name = ".*_t%d_a0\\.output\\d+|output\\d+-%<d-0".formatted(producer);
    List<Path> files =
        run.pageFiles().stream().filter(f -> f.getFileName().toString().matches(name)).toList();
    assertThat(files).hasSize(1);
    if (damage == null) {
      Files.delete(files.get(0));
    } else {
      Files.write(files.get(0), damage.apply(Files.readAllBytes(files.get(0))));
    }
  }

  private static void release(List<Hold> holds) throws Exception {
    for (Hold hold : holds) {
      hold.release();
    }
  }

  @Test
  public void aProducerThatComesOutDifferentlyRerunsTheConsumersThatHadFinished() throws Exception {
    Run run = prepare(api, mode);
    run.conf.setInt("mapreduce.map.maxattempts", 1);
    run.conf.setInt("mapreduce.reduce.maxattempts", 1);
    List<Hold> holds = startAndFillTheSlots(run);
    harm(run, 0, null);
    release(holds);

    run.succeeds();
    assertThat(run.runsOf("producer .")).isEqualTo(Script.PRODUCERS + 1);
    assertThat(run.runsOf("consumer .")).isEqualTo(Script.CONSUMERS + 3);
    assertThat(run.ended(Run.PRODUCING, KILLED)).singleElement().asString().contains("unreadable");
  }

  @Test
  public void flippedTruncatedAndEmptiedPagesAreRecomputedAndSpareTheirOtherReaders()
      throws Exception {
    Run run = prepare(api, mode);
    run.conf.setBoolean(Script.STEADY, true);
    List<Hold> holds = startAndFillTheSlots(run);
    harm(run, 0, LostPages::flipABitOfEachRecord);
    harm(run, 1, bytes -> Arrays.copyOf(bytes, endOfFirstRecord(bytes)));
    harm(run, 2, bytes -> new byte[bytes.length]);
    release(holds);

    run.succeeds();
    assertThat(List.of(0, 1, 2, 3))
        .map(producer -> run.runsOf("producer " + producer))
        .containsExactlyInAnyOrder(2, 2, 2, 1);
    assertThat(run.runsOf("consumer .")).isEqualTo(Script.CONSUMERS);
    assertThat(run.ended(Run.CONSUMING, FAILED)).isEmpty();
  }

  /** Only in padding, where nothing but a checksum can notice. */
  private static byte[] flipABitOfEachRecord(byte[] bytes) {
    for (int i = 8; i < bytes.length; i++) {
      if (bytes[i] == 'x' && bytes[i - 1] == 'x' && bytes[i - 2] == ' ' && bytes[i - 8] == ' ') {
        bytes[i] ^= 1;
      }
    }
    return bytes;
  }

  private static int endOfFirstRecord(byte[] bytes) {
    int end = Bytes.indexOf(bytes, new byte[] {'x', 'x', 'x', 'x'});
    while (bytes[end] == 'x') {
      end++;
    }
    return end;
  }

  @Test
  public void anInputThatChangedBeforeItsPagesWereLostFailsTheJobByName() throws Exception {
    Run run = prepare(api, mode);
    List<Hold> holds = startAndFillTheSlots(run);
    run.changeInput(0);
    for (int producer = 0; producer < Script.PRODUCERS; producer++) {
      harm(run, producer, null);
    }
    release(holds);

    assertThat(run.failure()).contains(run.input(0) + " has changed");
    assertThat(run.runsOf("producer 0")).isOne();
    assertThat(run.results()).isEmpty();
  }
}
