package io.millrace.dataflow.internal.group;

import io.millrace.dataflow.Order;
import io.millrace.dataflow.function.GroupFunction;
import io.millrace.dataflow.internal.Erased;
import io.millrace.dataflow.internal.step.Outlet;
import io.millrace.dataflow.internal.step.Receiver;
import io.millrace.dataflow.internal.step.StepContext;
import io.millrace.dataflow.internal.step.StoredElements;
import org.jspecify.annotations.Nullable;

/** Calls a function for each key of a partition, and streams that key's values to it. */
final class GroupCalls extends Receiver {
  private final GroupFunction<Object, Object, Object> function;
  private final KeySorter sorter;
  private final Outlet<Object> outlet;

  GroupCalls(
      @Nullable Order<?> valueOrder,
      GroupFunction<Object, Object, Object> function,
      StepContext context,
      Receiver next) {
    this.function = function;
    sorter = new KeySorter(context, context.memory(), valueOrder);
    outlet = new Outlet<>(next);
  }

  @Override
  public void accept(@Nullable Object key, @Nullable Object value) throws Exception {
    sorter.add(key, value);
  }

  @Override
  public void acceptStored(StoredElements elements) throws Exception {
    sorter.addAll(elements);
  }

  @Override
  public void end() throws Exception {
    KeyGroups groups = sorter.read();
    while (groups.nextGroup()) {
      call(groups);
    }
    sorter.clear();
  }

  @Override
  public void close() {
    sorter.clear();
  }

  private void call(KeyGroups group) throws Exception {
    LentValues values = new LentValues(group, outlet);
    outlet.setKey(group.key());
    try {
      function.apply(Erased.cast(group.key()), values, outlet);
    } finally {
      values.takeBack();
      outlet.check();
    }
  }
}
