package io.millrace.dataflow.internal.session;

import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.io.Writing;
import io.millrace.dataflow.internal.plan.Launched;
import io.millrace.dataflow.internal.plan.RejectLog;
import io.millrace.dataflow.internal.run.TaskResult;
import io.millrace.dataflow.io.Sink;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** A write between its check and its commit, and the stages that do it. */
final class OpenWrite<T> {
  private final Writing<T> writing;
  private final @Nullable RejectLog rejects;
  private final Configuration conf;
  private final List<Launched> writers = new ArrayList<>();
  private boolean begun;

  /** With a log, what is written is a source's bad rows. */
  OpenWrite(Sink<T> sink, @Nullable RejectLog rejects, Configuration conf) throws IOException {
    writing = sink.plan(conf, GrowingJob.uniqueName());
    this.rejects = rejects;
    this.conf = conf;
  }

  @Nullable RejectLog rejects() {
    return rejects;
  }

  List<String> directories() {
    return writing.directories();
  }

  void checkApartFrom(List<String> others) {
    for (String own : directories()) {
      for (String other : others) {
        if ((own + "/").startsWith(other + "/") || other.startsWith(own + "/")) {
          throw new DataflowException(
              "One action cannot write both "
                  + other
                  + " and "
                  + own
                  + ", which are the same directory or lie one in the other");
        }
      }
    }
  }

  Writing<T> writing() {
    return writing;
  }

  void setUp() throws IOException {
    begun = true;
    writing.setUp(conf);
  }

  void addWriter(Launched stage) {
    writers.add(stage);
  }

  void commit() throws IOException {
    List<Serializable> receipts = new ArrayList<>();
    long rejected = 0;
    for (Launched stage : writers) {
      for (TaskResult task : stage.results()) {
        receipts.add(Objects.requireNonNull(rejects == null ? task.product : task.rejectReceipt));
        rejected += task.rejectedRows;
      }
    }
    writing.commit(conf, receipts);
    if (rejects != null) {
      rejects.committed(rejected);
    }
  }

  void abort() throws IOException {
    if (begun) {
      writing.abort(conf);
    }
  }
}
