package io.millrace.dataflow.internal.step;

import io.millrace.dataflow.Pair;
import java.io.IOException;
import java.util.List;
import org.junit.Rule;
import org.junit.rules.TemporaryFolder;

/** Runs a check of steps at each budget and with input in each form. */
public abstract class StepTestBase {
  private static final long[] BUDGETS = {StepHarness.ONE_PAGE, 16 << 10, StepHarness.AMPLE};

  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  /** Makes a partition of elements, either decoded or stored. */
  protected interface InputForm {
    StepHarness.Input of(List<? extends Pair<?, ?>> elements) throws IOException;
  }

  protected interface Check {
    void run(StepHarness harness, InputForm input) throws Exception;
  }

  protected final StepHarness harness(long budget) {
    return new StepHarness(folder.getRoot().toPath(), budget);
  }

  protected final void inEverySetting(Check check) throws Exception {
    for (long budget : BUDGETS) {
      for (boolean stored : new boolean[] {false, true}) {
        try (StepHarness harness = harness(budget)) {
          check.run(harness, stored ? harness::stored : StepHarness::decoded);
        } catch (AssertionError e) {
          throw new AssertionError("With budget " + budget + ", stored " + stored + ": " + e, e);
        }
      }
    }
  }
}
