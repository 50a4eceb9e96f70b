package io.millrace.benchmarks.chaos;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.TreeMultimap;
import io.millrace.benchmarks.chaos.Saboteur.Fault;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;

/** Which jobs are running, which faults have hit them, and how they ended. For any thread. */
final class Scoreboard {
  private final int jobs;
  private final long start = System.nanoTime();
  private final Set<Integer> running = new TreeSet<>();
  private final Multiset<Fault> fired = EnumMultiset.create(Fault.class);
  private final SetMultimap<Fault, Integer> hit = TreeMultimap.create();
  private final Multiset<Verdict.Kind> verdicts = EnumMultiset.create(Verdict.Kind.class);

  Scoreboard(int jobs) {
    this.jobs = jobs;
  }

  synchronized void started(int job) {
    running.add(job);
  }

  synchronized void fires(Fault fault) {
    fired.add(fault);
    hit.putAll(fault, running);
    log(fault.words + " during jobs " + running);
  }

  synchronized void ended(int job, String description, Verdict verdict) {
    running.remove(job);
    verdicts.add(verdict.kind());
    log("job " + job + " (" + description + "): " + verdict.kind().words);
    if (!verdict.detail().isEmpty()) {
      System.out.printf(
          "Job %d (%s) %s: %s%n", job, description, verdict.kind().words, verdict.detail());
    }
    notifyAll();
  }

  /** After a hang, every further job might wait out its deadline too. */
  synchronized boolean isOver() {
    return verdicts.size() == jobs || verdicts.contains(Verdict.Kind.HUNG);
  }

  /** Waits until one more job has ended, unless the run is over. */
  synchronized void awaitProgress() throws InterruptedException {
    for (int before = verdicts.size(); verdicts.size() == before && !isOver(); ) {
      wait();
    }
  }

  synchronized boolean keptPromise() {
    return verdicts.size() == jobs && verdicts.stream().allMatch(Verdict.Kind::keepsPromise);
  }

  synchronized void print() {
    for (Fault fault : Fault.values()) {
      System.out.printf(
          "%s: %d times, during %d jobs%n", fault.words, fired.count(fault), hit.get(fault).size());
    }
    System.out.printf(
        "Faults: %d, during %d of %d jobs%n",
        fired.size(), new HashSet<>(hit.values()).size(), verdicts.size());
    for (Verdict.Kind kind : Verdict.Kind.values()) {
      System.out.printf("Jobs %s: %d%n", kind.words, verdicts.count(kind));
    }
  }

  private void log(String event) {
    System.err.printf("%6.1f s  %s%n", (System.nanoTime() - start) / 1e9, event);
  }
}
