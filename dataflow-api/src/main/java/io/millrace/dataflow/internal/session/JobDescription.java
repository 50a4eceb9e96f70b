package io.millrace.dataflow.internal.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.escape.Escaper;
import com.google.common.xml.XmlEscapers;
import io.millrace.cluster.Cluster;
import io.millrace.cluster.ExchangeLocation;
import io.millrace.core.bytes.ByteSink;
import io.millrace.core.graph.Environment;
import io.millrace.core.graph.Isolation;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.graph.Payload;
import io.millrace.core.graph.Program;
import io.millrace.core.graph.StageGraph;
import io.millrace.core.settings.Settings;
import io.millrace.dataflow.internal.run.Cleanup;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.security.UserGroupInformation;

/** Describes a dataflow's job, which starts with no stages. */
final class JobDescription {
  private static final List<String> HADOOP_DEFAULTS =
      List.of("core-default.xml", "hdfs-default.xml", "mapred-default.xml", "yarn-default.xml");

  private JobDescription() {}

  static JobSpec of(String id, String defaultName, Configuration conf, Cluster cluster)
      throws IOException {
    UserGroupInformation user = UserGroupInformation.getCurrentUser();
    ByteSink tokens = new ByteSink(256);
    user.getCredentials().write(tokens);
    Isolation isolation = Settings.ISOLATION.get(conf).orElse(Isolation.SHARED);
    Environment environment =
        new Environment(
            user.getShortUserName(),
            chosenSettings(conf),
            Payload.of(Arrays.copyOf(tokens.array(), tokens.length())),
            isolation,
            List.of(),
            cluster.driverClassPath(conf),
            false,
            ExchangeLocation.of(conf, user.getShortUserName(), id));
    return new JobSpec(
        id,
        conf.getTrimmed(MRJobConfig.JOB_NAME, defaultName),
        new StageGraph(List.of(), List.of(), List.of()),
        Program.of(Cleanup.class, Payload.EMPTY),
        environment,
        List.of(),
        Integer.MAX_VALUE,
        true);
  }

  /** Hadoop's own way of writing XML would be a fifth of a tiny job's time. */
  private static Payload chosenSettings(Configuration conf) {
    Escaper escaper = XmlEscapers.xmlAttributeEscaper();
    StringBuilder xml = new StringBuilder("<configuration>");
    for (Map.Entry<String, String> entry : conf) {
      String[] sources = conf.getPropertySources(entry.getKey());
      if (sources == null || sources.length == 0 || !HADOOP_DEFAULTS.contains(sources[0])) {
        xml.append("<property><name>").append(escaper.escape(entry.getKey()));
        xml.append("</name><value>").append(escaper.escape(entry.getValue()));
        xml.append("</value></property>");
      }
    }
    return Payload.of(xml.append("</configuration>").toString().getBytes(UTF_8));
  }
}
