package io.millrace.dataflow.internal.plan;

import io.millrace.core.graph.Storage;
import io.millrace.dataflow.internal.run.BadRows;
import io.millrace.dataflow.internal.run.Routing;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stage as the planner has settled it.
 *
 * @param tasks the parts of the chain that each task reads
 * @param firstTask how many tasks earlier chains of the same dataset have
 * @param routing null if it stores nothing
 * @param counts whether what its tasks add to accumulators is counted
 */
public record Draft(
    Chain chain,
    List<List<Part>> tasks,
    int firstTask,
    @Nullable Routing routing,
    Storage storage,
    @Nullable BadRows badRows,
    boolean counts,
    StageNote note) {
  /** Those of its output; 0 if it has none. */
  public int partitions() {
    return routing == null ? 0 : routing.partitions();
  }
}
