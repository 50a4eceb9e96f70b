package io.millrace.mapreduce.client;

import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.InvalidJobConfException;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** Refuses the Hadoop settings that would change a job's result or a promise if ignored. */
final class UnsupportedSettings {
  private static final String PIPES_EXECUTABLE = "mapreduce.pipes.executable";

  /** Hadoop's own collectors, which differ only in speed. */
  private static final List<String> STOCK_COLLECTORS =
      List.of(
          "org.apache.hadoop.mapred.MapTask$MapOutputBuffer",
          "org.apache.hadoop.mapred.nativetask.NativeMapOutputCollectorDelegator");

  private static final List<String> STOCK_SHUFFLES =
      List.of("org.apache.hadoop.mapreduce.task.reduce.Shuffle");

  private UnsupportedSettings() {}

  static void check(Configuration conf) throws InvalidJobConfException {
    refuseOn(conf, MRJobConfig.TASK_PROFILE, "it does not attach profilers to single tasks");
    refuseAllBut(conf, PIPES_EXECUTABLE, List.of(), "it does not run Hadoop Pipes programs");
    // A job without reducers has no intermediate data, so Hadoop ignores the rest too.
    if (conf.getInt(MRJobConfig.NUM_REDUCES, 1) == 0) {
      return;
    }
    refuseAllBut(
        conf,
        MRJobConfig.MAP_OUTPUT_COLLECTOR_CLASS_ATTR,
        STOCK_COLLECTORS,
        "it sorts map output itself, and would never call that collector");
    refuseAllBut(
        conf,
        MRConfig.SHUFFLE_CONSUMER_PLUGIN,
        STOCK_SHUFFLES,
        "it moves map output itself, and would never call that plugin");
    refuseOn(
        conf,
        MRJobConfig.MR_ENCRYPTED_INTERMEDIATE_DATA,
        "it would write intermediate data to disk unencrypted");
  }

  private static void refuseOn(Configuration conf, String key, String reason)
      throws InvalidJobConfException {
    if (conf.getBoolean(key, false)) {
      throw refusal(conf, key, reason);
    }
  }

  private static void refuseAllBut(
      Configuration conf, String key, List<String> harmless, String reason)
      throws InvalidJobConfException {
    if (!harmless.containsAll(conf.getTrimmedStringCollection(key))) {
      throw refusal(conf, key, reason);
    }
  }

  private static InvalidJobConfException refusal(Configuration conf, String key, String reason) {
    return new InvalidJobConfException(
        "Millrace cannot run a job with "
            + key
            + "="
            + conf.get(key)
            + ": "
            + reason
            + ". Remove the setting, or run this job on Hadoop");
  }
}
