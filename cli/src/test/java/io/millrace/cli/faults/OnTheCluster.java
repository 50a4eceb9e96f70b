package io.millrace.cli.faults;

import io.millrace.core.graph.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.After;
import org.junit.Before;
import org.junit.ClassRule;
import org.junit.rules.TestRule;

/** Gives each test a whole cluster, and ends the jobs that it leaves. */
public abstract class OnTheCluster {
  @ClassRule public static final TestRule CLUSTER = SharedCluster.INSTANCE;

  final SharedCluster cluster = SharedCluster.INSTANCE;
  private final List<Run> runs = new ArrayList<>();

  @Before
  public void makeWhole() throws Exception {
    cluster.makeWhole();
  }

  @After
  public void endJobs() throws IOException {
    for (Run run : runs) {
      run.close();
    }
  }

  Run prepare(Api api, Storage mode) throws IOException {
    Run run = new Run(cluster, api, mode);
    runs.add(run);
    return run;
  }

  static List<Object[]> bothApisInBothModes() {
    List<Object[]> all = new ArrayList<>();
    for (Api api : Api.values()) {
      for (Storage mode : Storage.values()) {
        all.add(new Object[] {api, mode});
      }
    }
    return all;
  }
}
