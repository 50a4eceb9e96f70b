package io.millrace.tasktracker.exchange;

import io.millrace.core.task.PageLease;
import io.millrace.core.task.PageSource;
import io.millrace.core.task.Pulse;
import io.millrace.core.tracker.Producer;
import java.io.IOException;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** One consumer's partition of an edge: the pages of exactly one attempt of each producer. */
public final class EdgeInput implements PageSource, AutoCloseable {
  interface Opener {
    ProducerPages open(Producer producer) throws IOException;
  }

  private final ProducerTable producers;
  private final Opener opener;
  private final Waiter waiter;
  private final Pulse pulse;
  private int task;
  private @Nullable Producer producer;
  private @Nullable ProducerPages pages;

  EdgeInput(ProducerTable producers, Opener opener, Waiter waiter, Pulse pulse) {
    this.producers = producers;
    this.opener = opener;
    this.waiter = waiter;
    this.pulse = pulse;
  }

  @Override
  public @Nullable PageLease next() throws IOException {
    while (task < producers.size()) {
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

  /** Waits for the producers that were not read, since an attempt may not outrun its inputs. */
  public void awaitProducers() {
    while (task < producers.size()) {
      leaveProducer();
    }
  }

  @Override
  public void close() {
    IOUtils.closeStream(pages);
    pages = null;
  }

  private Producer currentProducer() {
    if (producer == null) {
      producer = producers.awaitStart(task, waiter);
    }
    return producer;
  }

  private void leaveProducer() {
    close();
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
