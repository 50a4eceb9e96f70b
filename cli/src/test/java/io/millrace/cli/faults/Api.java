package io.millrace.cli.faults;

import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** The two ways to run the {@link Script}. */
public enum Api {
  MAPREDUCE,
  DATAFLOW;

  /** Returns the job's counters of records, or throws why it failed. */
  List<Long> run(Configuration conf, String input, String output) throws Exception {
    return this == MAPREDUCE
        ? ScriptedJob.run(conf, input, output)
        : ScriptedFlow.run(conf, input, output);
  }
}
