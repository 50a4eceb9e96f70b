package io.millrace.jobtracker;

import io.millrace.jobtracker.journal.Journal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** The real scheduler and journal, in a process that can be killed at any moment. */
final class SimulatedTracker {
  /** So small that journals are rewritten often. */
  private static final int SLACK = 4000;

  Scheduler scheduler;

  /** How often it has been restarted. */
  int epoch;

  private final Simulation world;
  private final MemoryMedium medium;
  private JournaledScheduler journaled;
  private boolean unflushed;

  /** Without a medium it keeps no journal. */
  SimulatedTracker(Simulation world, MemoryMedium medium) {
    this.world = world;
    this.medium = medium;
    scheduler = new Scheduler(world::now, world);
    if (medium != null) {
      open();
    }
  }

  /** The scheduler, for an event. */
  Scheduler take() {
    unflushed = journaled != null;
    return scheduler;
  }

  void afterFlush(Runnable reply) {
    if (journaled == null) {
      reply.run();
    } else {
      journaled.afterFlush(reply);
    }
  }

  void offerStep(List<Runnable> steps) {
    if (unflushed) {
      steps.add(this::flush);
    }
  }

  /** Dies between two events or within a flush. */
  void kill(boolean losesPower) {
    if (world.random.nextBoolean()) {
      medium.crashing = world.random;
      try {
        journaled.flush();
      } catch (IOException killed) {
        world.seen.add(killed.getMessage());
      }
      medium.crashing = null;
    }
    if (losesPower) {
      medium.losePower(world.random);
    }
  }

  void restart() {
    epoch++;
    open();
  }

  private void open() {
    try {
      journaled =
          new JournaledScheduler(new Journal(medium, SLACK, world.seen::add), world::now, world);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    scheduler = journaled.scheduler;
    unflushed = true;
  }

  private void flush() {
    unflushed = false;
    try {
      journaled.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
