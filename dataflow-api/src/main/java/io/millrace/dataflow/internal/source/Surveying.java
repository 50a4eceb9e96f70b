package io.millrace.dataflow.internal.source;

import io.millrace.dataflow.internal.Erased;
import io.millrace.dataflow.internal.io.Reading;
import io.millrace.dataflow.internal.io.SourcePlanning;
import io.millrace.dataflow.internal.io.Split;
import io.millrace.dataflow.io.Source;
import java.io.Serializable;
import java.util.List;

/** Reads each split of another source as one row: what a survey finds in it. */
public record Surveying<S extends Split, R extends Serializable>(SourcePlanning.Survey<S, R> survey)
    implements Source<R> {
  @Override
  public String describe() {
    return "survey";
  }

  @Override
  public List<Split> split(SourcePlanning planning) {
    throw new UnsupportedOperationException("A survey has the splits of its source");
  }

  @Override
  public void read(Split split, Reading<R> reading) throws Exception {
    reading.emit(survey.of(Erased.cast(split), reading));
  }
}
