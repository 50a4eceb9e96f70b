package io.millrace.jobtracker;

import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.Producer;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells the workers of a stage's consumers which attempt stands for each of its tasks. */
final class ProducerFeed {
  private final String job;
  private final int stage;
  private final Map<Integer, Producer> current = new LinkedHashMap<>();
  private final Set<LiveWorker> subscribers = new LinkedHashSet<>();
  private Map<Integer, Producer> unsent = new LinkedHashMap<>();

  /** All of {@link #current}, shared by the workers that subscribe between two changes. */
  private Command.@Nullable UpdateProducers everything;

  ProducerFeed(String job, int stage) {
    this.job = job;
    this.stage = stage;
  }

  /** Held back until {@link #publish}, so that it follows the kills of the same event. */
  void announce(Attempt attempt, Producer.State state) {
    Producer entry = new Producer(attempt.id, attempt.worker.description, state);
    current.put(attempt.id.task(), entry);
    everything = null;
    if (!subscribers.isEmpty()) {
      unsent.put(attempt.id.task(), entry);
    }
  }

  /** Brings a worker up to date, and keeps it so. */
  void subscribe(LiveWorker worker) {
    publish();
    if (subscribers.add(worker) && !current.isEmpty()) {
      if (everything == null) {
        everything = update(current);
      }
      worker.send(everything);
    }
  }

  void unsubscribe(LiveWorker worker) {
    subscribers.remove(worker);
  }

  void publish() {
    if (!unsent.isEmpty()) {
      Command news = update(unsent);
      unsent = new LinkedHashMap<>();
      for (LiveWorker worker : subscribers) {
        worker.send(news);
      }
    }
  }

  private Command.UpdateProducers update(Map<Integer, Producer> entries) {
    return new Command.UpdateProducers(job, stage, List.copyOf(entries.values()));
  }
}
