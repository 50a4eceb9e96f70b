package io.millrace.cli.faults;

import org.junit.ClassRule;
import org.junit.rules.TestRule;
import org.junit.runner.RunWith;
import org.junit.runners.Suite;

/** A suite, so that its classes share one cluster. Each also runs alone. */
@RunWith(Suite.class)
@Suite.SuiteClasses({
  LostPages.class,
  LostWorkers.class,
  FullDisks.class,
  Commits.class,
  Restarts.class,
  Strangers.class
})
public class FaultsSlowIT {
  @ClassRule public static final TestRule CLUSTER = SharedCluster.INSTANCE;
}
