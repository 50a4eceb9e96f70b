package io.millrace.dataflow.internal.session;

import io.millrace.dataflow.internal.Erased;
import io.millrace.dataflow.internal.narrow.Collect;
import io.millrace.dataflow.internal.narrow.Count;
import io.millrace.dataflow.internal.narrow.WriteOut;
import io.millrace.dataflow.internal.plan.Launched;
import io.millrace.dataflow.internal.plan.Node;
import io.millrace.dataflow.internal.plan.Pending;
import io.millrace.dataflow.internal.plan.Planner;
import io.millrace.dataflow.internal.plan.Site;
import io.millrace.dataflow.internal.run.TaskResult;
import io.millrace.dataflow.internal.ship.Parcel;
import io.millrace.dataflow.internal.ship.Values;
import io.millrace.dataflow.internal.step.Step;
import io.millrace.dataflow.io.Sink;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The work of each kind of action. */
public final class Actions {
  /** A dataset and where it goes. */
  public record Target(Node node, Sink<?> sink, Site site) {}

  private Actions() {}

  public static long count(RunningAction action, Node node, Site site) throws IOException {
    long count = 0;
    for (Object product : products(action, node, new Count(), site)) {
      count += Erased.<Long>cast(product);
    }
    return count;
  }

  public static <T> List<T> collect(RunningAction action, Session session, Node node, Site site)
      throws IOException {
    List<T> values = new ArrayList<>();
    for (Object product : products(action, node, new Collect(), site)) {
      Parcel parcel = Erased.cast(product);
      Values.readAll(
          parcel.open(action.depot()),
          session.types().newCodec(),
          value -> values.add(Erased.cast(value)));
      parcel.discard(action.depot());
    }
    return values;
  }

  /** Plans a dataset with nothing after it, for an explanation. */
  public static List<?> plan(RunningAction action, Node node) throws IOException {
    return products(action, node, new Count(), "");
  }

  /** Checks every sink before anything runs. The action commits them when all have been written. */
  public static int write(RunningAction action, List<Target> targets) throws IOException {
    List<Node> roots = new ArrayList<>();
    List<OpenWrite<?>> writes = new ArrayList<>();
    for (Target target : targets) {
      roots.add(target.node());
      if (!action.isPretending()) {
        writes.add(action.open(target.sink(), null));
      }
    }
    for (OpenWrite<?> write : writes) {
      action.begin(write);
    }
    Planner planner = new Planner(action, roots);
    for (int i = 0; i < targets.size(); i++) {
      Target target = targets.get(i);
      String label = target.site().as(target.sink().describe());
      Pending pending = planner.plan(target.node());
      if (action.isPretending()) {
        planner.launcher().finish(pending.then(new Count(), label));
      } else {
        OpenWrite<?> write = writes.get(i);
        for (Launched stage :
            planner.launcher().finish(pending.then(new WriteOut(write.writing()), label))) {
          write.addWriter(stage);
        }
      }
    }
    return targets.size();
  }

  private static List<@Nullable Object> products(
      RunningAction action, Node node, Step last, Object label) throws IOException {
    Planner planner = new Planner(action, List.of(node));
    List<Launched> stages = planner.launcher().finish(planner.plan(node).then(last, label));
    action.awaitTogether(stages);
    List<@Nullable Object> products = new ArrayList<>();
    for (Launched stage : stages) {
      for (TaskResult result : stage.results()) {
        products.add(result.product);
      }
    }
    return products;
  }
}
