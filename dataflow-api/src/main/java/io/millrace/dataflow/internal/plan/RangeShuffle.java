package io.millrace.dataflow.internal.plan;

import io.millrace.dataflow.internal.io.Split;
import io.millrace.dataflow.internal.run.KeySample;
import io.millrace.dataflow.internal.run.Routing;
import io.millrace.dataflow.internal.run.TaskResult;
import io.millrace.dataflow.io.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Divides records into ranges of their keys. The bounds come from a sample, once, and are part of
 * the stage that routes by them, so a task that runs again uses the same ones.
 */
public final class RangeShuffle {
  /** Below this, storing everything first costs too little to avoid. */
  private static final long BYTES_WORTH_PROBING = 16 << 20;

  private static final int KEYS_A_PARTITION = 100;
  private static final int MIN_KEYS_A_PARTITION = 10;
  private static final int MAX_KEYS = 200_000;
  private static final int MIN_KEYS_A_TASK = 64;

  private final Planner planner;
  private final Site site;
  private final int partitions;
  private final boolean exact;

  /** With 0 partitions, their number is chosen from the size. */
  public RangeShuffle(Planner planner, Site site, int partitions) {
    this.planner = planner;
    this.site = site;
    this.partitions = partitions;
    exact = partitions > 0;
  }

  /**
   * Runs chains that end in a step which stores.
   *
   * @param keyed whether the stored keys are the dataset's, and not sort keys
   */
  public Pending of(Pending storing, boolean keyed, String edge) throws IOException {
    Launcher launcher = planner.launcher();
    int count = countFor(storing.estimate());
    List<KeySample> samples = probe(storing, count);
    Pending routed = storing;
    if (samples.isEmpty()) {
      int keysATask = Math.max(MIN_KEYS_A_TASK, keysFor(count) / storing.partCount());
      Stored all = launcher.forward(storing, keyed, planner.action().storage(), 2 * keysATask);
      if (!exact && planner.sizing().tasksFor(all.bytes()) == 1) {
        return all.read(List.of(all.whole()), "gather, since one task can take all for " + site);
      }
      for (Launched stage : all.stages()) {
        samples.addAll(samplesOf(stage));
      }
      count = countFor(all.bytes());
      routed = Launcher.storing(all.read("forward, to be cut at bounds from its sample"), keyed);
    }
    Routing routing = Routing.byRange(KeySample.bounds(samples, count), count);
    return launcher.route(routed, routing, keyed, exact).read(edge + " for " + site);
  }

  private int countFor(long bytes) throws IOException {
    return exact ? partitions : planner.sizing().partitionsFor(bytes);
  }

  private static int keysFor(int partitions) {
    return (int) Math.min(MAX_KEYS, (long) partitions * KEYS_A_PARTITION);
  }

  /** Samples from small pieces of a large source, if that is cheap and they have enough rows. */
  private List<KeySample> probe(Pending storing, int count) throws IOException {
    Chain chain = storing.chains().get(0);
    Source<?> source = chain.head().source();
    if (storing.chains().size() > 1 || source == null || storing.estimate() < BYTES_WORTH_PROBING) {
      return new ArrayList<>();
    }
    for (Link link : chain.links()) {
      if (link.side() != null || link.step().usesMemory()) {
        return new ArrayList<>();
      }
    }
    List<Split> splits = new ArrayList<>();
    for (Part part : chain.parts()) {
      splits.addAll(part.splits());
    }
    long affordable = storing.estimate() / (1 << 20);
    List<Split> probes = source.probes(splits, (int) Math.min(affordable, 2L * count));
    if (probes.isEmpty()) {
      return new ArrayList<>();
    }
    Chain.Head head =
        new Chain.Head(source, chain.head().rejects(), null, "a sample of " + chain.head().label());
    Part all = new Part(0, 0, probes, List.of(), true);
    Launched stage =
        planner
            .launcher()
            .rehearse(new Chain(head, List.of(all), chain.links()), 2 * keysFor(count));
    List<KeySample> samples = samplesOf(stage);
    stage.release();
    boolean enough =
        planner.action().isPretending()
            || samples.get(0).size() >= Math.min(MAX_KEYS, (long) count * MIN_KEYS_A_PARTITION);
    return enough ? samples : new ArrayList<>();
  }

  private static List<KeySample> samplesOf(Launched stage) throws IOException {
    List<KeySample> samples = new ArrayList<>();
    for (TaskResult result : stage.results()) {
      samples.add(result.product instanceof KeySample sample ? sample : new KeySample(0));
    }
    return samples;
  }
}
