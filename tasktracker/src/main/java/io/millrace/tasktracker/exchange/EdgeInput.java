package io.millrace.tasktracker.exchange;

import io.millrace.core.graph.Slice;
import io.millrace.core.task.PageLease;
import io.millrace.core.task.PageSource;
import io.millrace.core.task.Pulse;
import io.millrace.core.tracker.Producer;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One partition of a consumer's slice: the pages of exactly one attempt of each producer. */
final class EdgeInput implements PageSource {
  interface Opener {
    ProducerPages open(Producer producer) throws IOException;
  }

  private final ProducerTable producers;
  private final Opener opener;
  private final Waiter waiter;
  private final Pulse pulse;
  private final int endTask;
  private int task;
  private @Nullable Producer producer;
  private @Nullable ProducerPages pages;

  EdgeInput(ProducerTable producers, Slice slice, Opener opener, Waiter waiter, Pulse pulse) {
    this.producers = producers;
    this.task = slice.firstProducer();
    this.endTask = slice.endProducer();
    this.opener = opener;
    this.waiter = waiter;
    this.pulse = pulse;
  }

  @Override
  public @Nullable PageLease next() throws IOException {
    while (task < endTask) {
      pulse.beat();
      Producer current = currentProducer();
      PageLease page = current.state() == Producer.State.SKIPPED ? null : nextOf(current);
      if (page != null) {
        return page;
      }
      leaveProducer();
    }
    return null;
  }

  private Producer currentProducer() {
    if (producer == null) {
      producer = producers.awaitStart(task, waiter);
    }
    return producer;
  }

  private void leaveProducer() {
    pages = null;
    producers.awaitEnd(currentProducer(), waiter);
    producer = null;
    task++;
  }

  private ProducerPages open(Producer current) throws IOException {
    try {
      return opener.open(current);
    } catch (IOException e) {
      if (current.state() != Producer.State.RUNNING) {
        throw e;
      }
      // News of a launch may get here before the order reaches the producer's own tasktracker.
      producers.awaitEnd(current, waiter);
      return opener.open(current);
    }
  }

  private @Nullable PageLease nextOf(Producer current) throws IOException {
    try {
      if (pages == null) {
        pages = open(current);
      }
      return pages.next();
    } catch (IOException e) {
      // A producer that fails gets this consumer killed. Only a finished one's pages can be lost.
      pulse.beat();
      producers.awaitEnd(current, waiter);
      InputLostException lost = new InputLostException(current.attempt(), e);
      pulse.stop(lost);
      throw lost;
    }
  }
}
