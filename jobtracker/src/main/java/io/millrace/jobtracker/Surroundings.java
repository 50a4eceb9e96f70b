package io.millrace.jobtracker;

import java.util.function.LongSupplier;

/** What every part of the scheduler is given in place of a clock, a network and a disk. */
record Surroundings(LongSupplier clock, Effects effects, Ledger ledger) {
  long now() {
    return clock.getAsLong();
  }
}
