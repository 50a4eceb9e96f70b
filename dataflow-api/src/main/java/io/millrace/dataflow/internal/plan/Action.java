package io.millrace.dataflow.internal.plan;

import io.millrace.core.graph.Storage;
import io.millrace.dataflow.internal.run.BadRows;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;

/** What planning needs from the action that it serves. */
public interface Action {
  Configuration configuration();

  Sizing sizing() throws IOException;

  /** That of every edge but a checkpoint's. */
  Storage storage();

  Held held();

  /** Whether nothing is really run, because the plan is only being explained. */
  boolean isPretending();

  StageNumbers stageNumbers();

  Launched launch(Draft stage) throws IOException;

  /** Prepares to write the bad rows of the stage that is launched next. */
  BadRows prepare(RejectLog rejects) throws IOException;

  /** Leaves the stages from this number on out of the plan's report, as they repeat a round. */
  void omitNotesFrom(int firstStage);
}
