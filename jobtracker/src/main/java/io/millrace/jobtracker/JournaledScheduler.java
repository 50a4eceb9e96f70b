package io.millrace.jobtracker;

import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.JobStatus;
import io.millrace.jobtracker.journal.Journal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * A scheduler whose effects wait for its journal. Nobody learns of a decision before it is written,
 * nor of one that cannot be taken back before it is on disk. Any number of events share one flush.
 */
final class JournaledScheduler implements Effects {
  final Scheduler scheduler;

  private final Journal journal;
  private final Effects world;
  private final Ledger ledger = new Ledger(true);
  private List<Runnable> withheld = new ArrayList<>();

  /** Takes up the jobs that the journal holds. Their effects come with the first flush. */
  JournaledScheduler(Journal journal, LongSupplier clock, Effects world) throws IOException {
    this.journal = journal;
    this.world = world;
    scheduler = new Scheduler(clock, this, ledger);
    scheduler.restore(journal.read());
    var unused = ledger.takeChanges();
    journal.replaceWith(scheduler.entries());
  }

  void afterFlush(Runnable effect) {
    withheld.add(effect);
  }

  /** After an exception the scheduler is ahead of its journal, and must not be used again. */
  void flush() throws IOException {
    journal.append(ledger.takeChanges());
    if (journal.isOvergrown()) {
      journal.replaceWith(scheduler.entries());
    }
    if (ledger.takeDemandForSync()) {
      journal.sync();
    }
    List<Runnable> due = withheld;
    withheld = new ArrayList<>();
    due.forEach(Runnable::run);
  }

  @Override
  public void send(String workerId, Command command) {
    afterFlush(() -> world.send(workerId, command));
  }

  @Override
  public void wakeAt(long millis) {
    world.wakeAt(millis);
  }

  @Override
  public void jobEnded(JobStatus status) {
    afterFlush(() -> world.jobEnded(status));
  }

  @Override
  public void drained(String workerId) {
    afterFlush(() -> world.drained(workerId));
  }
}
