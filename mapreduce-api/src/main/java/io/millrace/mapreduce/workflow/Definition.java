package io.millrace.mapreduce.workflow;

import java.util.List;
import org.apache.hadoop.conf.Configuration;

/**
 * A job as the user gave it. Its configuration object is its identity.
 *
 * @param mayUseNewApi false if it came as a {@code JobConf}, whose default is the old API
 * @param declaredEarlier the jobs that a {@code JobControl} makes it wait for
 */
record Definition(Configuration conf, boolean mayUseNewApi, List<Configuration> declaredEarlier) {}
