package io.millrace.mapreduce.workflow.fused;

import io.millrace.core.graph.JobResource;
import io.millrace.core.graph.Payload;
import io.millrace.core.tracker.Counter;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.WritableUtils;
import org.jspecify.annotations.Nullable;

/**
 * What sets one job of a fused graph apart from the others.
 *
 * @param settings where its configuration differs from the graph's; null for an unset key
 * @param writesOutput whether its output is wanted in its output format
 */
public record Member(
    String id,
    String name,
    Map<String, @Nullable String> settings,
    Payload credentials,
    boolean writesOutput) {

  /** Begins the job's link names and counter groups, which the graph holds for all its jobs. */
  public static String prefix(String id) {
    return id + "/";
  }

  /** The job's own among a graph's counters. */
  public static List<Counter> countersOf(String id, List<Counter> all) {
    String prefix = prefix(id);
    List<Counter> own = new ArrayList<>();
    for (Counter counter : all) {
      if (counter.group().startsWith(prefix)) {
        own.add(inGroup(counter.group().substring(prefix.length()), counter));
      }
    }
    return own;
  }

  /** One of the graph's resources as the job declared it; null if it is another job's. */
  @Nullable JobResource ownOf(JobResource resource) {
    if (resource.kind() == JobResource.Kind.JOB_JAR) {
      return resource;
    }
    if (!resource.linkName().startsWith(prefix(id))) {
      return null;
    }
    String link = resource.linkName().substring(prefix(id).length());
    return new JobResource(resource.uri(), link, resource.kind(), resource.onClassPath());
  }

  Counter mark(Counter own) {
    return inGroup(prefix(id) + own.group(), own);
  }

  private static Counter inGroup(String group, Counter counter) {
    return new Counter(
        group, counter.groupLabel(), counter.name(), counter.label(), counter.value());
  }

  Configuration configuration(Configuration ofGraph) {
    Configuration own = new Configuration(ofGraph);
    for (Map.Entry<String, @Nullable String> setting : settings.entrySet()) {
      if (setting.getValue() == null) {
        own.unset(setting.getKey());
      } else {
        own.set(setting.getKey(), setting.getValue());
      }
    }
    return own;
  }

  void write(DataOutput out) throws IOException {
    WritableUtils.writeString(out, id);
    WritableUtils.writeString(out, name);
    out.writeInt(settings.size());
    for (Map.Entry<String, @Nullable String> setting : settings.entrySet()) {
      WritableUtils.writeString(out, setting.getKey());
      WritableUtils.writeString(out, setting.getValue());
    }
    out.writeInt(credentials.size());
    out.write(credentials.toByteArray());
    out.writeBoolean(writesOutput);
  }

  static Member read(DataInput in) throws IOException {
    String id = WritableUtils.readString(in);
    String name = WritableUtils.readString(in);
    Map<String, @Nullable String> settings = new LinkedHashMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      settings.put(WritableUtils.readString(in), WritableUtils.readString(in));
    }
    byte[] credentials = new byte[in.readInt()];
    in.readFully(credentials);
    return new Member(id, name, settings, Payload.of(credentials), in.readBoolean());
  }
}
