package io.millrace.mapreduce.testing;

import org.apache.hadoop.mapreduce.Job;

/** Describes a job, apart from its engine and its output directory. */
public interface JobSetup {
  /** For the old API, cast the job's configuration to {@code JobConf}. */
  void configure(Job job) throws Exception;
}
