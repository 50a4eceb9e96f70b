package io.millrace.dataflow;

import io.millrace.dataflow.internal.session.Actions;

/** A dataset and its sink, to be run together with others by {@link Dataflow#run}. */
public final class Write {
  final Dataflow flow;
  final Actions.Target target;

  Write(Dataflow flow, Actions.Target target) {
    this.flow = flow;
    this.target = target;
  }
}
