package io.millrace.mapreduce.task;

import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.counters.Limits;

/** Hadoop fixes its counter limits once for each JVM, which on YARN is once for each job. */
public final class CounterLimits {
  private CounterLimits() {}

  /** Makes room for a job's counters. Limits never fall, since other jobs may be running. */
  public static synchronized void admit(Configuration job) {
    Limits.init(job);
    raise(
        "COUNTERS_MAX",
        Limits.getCountersMax(),
        job.getInt(MRJobConfig.COUNTERS_MAX_KEY, MRJobConfig.COUNTERS_MAX_DEFAULT));
    raise(
        "GROUPS_MAX",
        Limits.getGroupsMax(),
        job.getInt(MRJobConfig.COUNTER_GROUPS_MAX_KEY, MRJobConfig.COUNTER_GROUPS_MAX_DEFAULT));
    raise(
        "COUNTER_NAME_MAX",
        Limits.getCounterNameMax(),
        job.getInt(MRJobConfig.COUNTER_NAME_MAX_KEY, MRJobConfig.COUNTER_NAME_MAX_DEFAULT));
    raise(
        "GROUP_NAME_MAX",
        Limits.getGroupNameMax(),
        job.getInt(
            MRJobConfig.COUNTER_GROUP_NAME_MAX_KEY, MRJobConfig.COUNTER_GROUP_NAME_MAX_DEFAULT));
  }

  private static void raise(String field, int present, int wanted) {
    if (wanted > present) {
      try {
        FieldUtils.writeStaticField(Limits.class, field, wanted, true);
      } catch (IllegalAccessException e) {
        throw new IllegalStateException("Cannot raise Hadoop's counter limit " + field, e);
      }
    }
  }
}
