package io.millrace.mapreduce.workflow;

import io.millrace.mapreduce.workflow.fused.Half;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.serializer.WritableSerialization;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.lib.IdentityMapper;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.LineRecordReader;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** Knows the pairs of output and input formats between which records can pass without a file. */
final class Formats {
  private static final Set<String> SEQUENCE_OUT = ofBothApis("output", "SequenceFileOutputFormat");
  private static final Set<String> TEXT_OUT = ofBothApis("output", "TextOutputFormat");
  private static final Set<String> NO_OUT =
      Set.of(
          "org.apache.hadoop.mapreduce.lib.output.NullOutputFormat",
          "org.apache.hadoop.mapred.lib.NullOutputFormat");
  private static final Set<String> SEQUENCE_IN = ofBothApis("input", "SequenceFileInputFormat");
  private static final Set<String> TEXT_IN = ofBothApis("input", "TextInputFormat");
  private static final Set<String> KEYED_TEXT_IN = ofBothApis("input", "KeyValueTextInputFormat");
  private static final Set<String> FILE_COMMITTERS = ofBothApis("output", "FileOutputCommitter");
  private static final Set<String> IDENTITY_MAPPERS =
      Set.of(Mapper.class.getName(), IdentityMapper.class.getName());

  /** Settings that make a reader skip or cut files in a way of its own. */
  private static final List<String> READING_KEYS =
      List.of(
          FileInputFormat.PATHFILTER_CLASS,
          FileInputFormat.SPLIT_MAXSIZE,
          LineRecordReader.MAX_LINE_LENGTH,
          "textinputformat.record.delimiter");

  private Formats() {}

  /** Why the records might not come back as the link would give them; null if they do. */
  static @Nullable String obstacle(Dependency link) {
    JobConf producer = link.producer.conf;
    String out = outputFormat(link.producer);
    String in = link.fusedInput().format();
    boolean records = SEQUENCE_OUT.contains(out) && SEQUENCE_IN.contains(in);
    boolean lines = TEXT_OUT.contains(out) && (TEXT_IN.contains(in) || KEYED_TEXT_IN.contains(in));
    if (!records && !lines) {
      return "writing with " + out + " and reading with " + in + " may alter the records";
    }
    if (records && !holdsWritables(producer)) {
      return "the records of " + link.producer + " are not plain Writables";
    }
    for (String key : READING_KEYS) {
      if (link.consumer.conf.get(key) != null) {
        return link.consumer + " sets " + key + ", which changes how files are read";
      }
    }
    if (!producer.get("mapreduce.output.basename", "part").equals("part")) {
      return link.producer + " gives its files names of its own";
    }
    String codec = producer.get(FileOutputFormat.COMPRESS_CODEC, "");
    if (producer.getBoolean(FileOutputFormat.COMPRESS, false)
        && !codec.isEmpty()
        && !codec.startsWith("org.apache.hadoop.io.compress.")) {
      return "the codec " + codec + " may alter the records";
    }
    return null;
  }

  /** How the mapper of a fused link gets its records. */
  static Half.Intake intake(Dependency link) throws IOException {
    JobInput input = link.fusedInput();
    if (!SEQUENCE_IN.contains(input.format())) {
      return TEXT_IN.contains(input.format()) ? Half.Intake.LINES : Half.Intake.KEYED_LINES;
    }
    // A partitioner or combiner finds its job's cache only on the mapper's thread.
    boolean vanishes =
        IDENTITY_MAPPERS.contains(input.mapper())
            && !link.consumer.isMapOnly()
            && link.consumer.cached().isEmpty();
    return vanishes ? Half.Intake.RECORDS_UNCHANGED : Half.Intake.RECORDS;
  }

  static boolean givesOffsets(JobInput input) {
    return TEXT_IN.contains(input.format());
  }

  /** The class of the job's committer, or null if it is one that only renames files. */
  static @Nullable String ownCommitter(WorkflowJob job) throws IOException, ClassNotFoundException {
    JobConf conf = job.conf;
    boolean anyOld = !conf.getUseNewMapper() || !job.writesWithNewApi();
    String old = conf.get("mapred.output.committer.class");
    if (anyOld && old != null && !FILE_COMMITTERS.contains(old)) {
      return old;
    }
    if (!job.writesWithNewApi() || NO_OUT.contains(outputFormat(job))) {
      return null;
    }
    var task = new TaskAttemptContextImpl(conf, new TaskAttemptID());
    try {
      String committer =
          ReflectionUtils.newInstance(task.getOutputFormatClass(), task.getConfiguration())
              .getOutputCommitter(task)
              .getClass()
              .getName();
      return FILE_COMMITTERS.contains(committer) ? null : committer;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while planning");
    }
  }

  private static boolean holdsWritables(JobConf conf) {
    String[] serializations =
        conf.getTrimmedStrings(CommonConfigurationKeysPublic.IO_SERIALIZATIONS_KEY);
    return serializations.length > 0
        && serializations[0].equals(WritableSerialization.class.getName())
        && Writable.class.isAssignableFrom(conf.getOutputKeyClass())
        && Writable.class.isAssignableFrom(conf.getOutputValueClass());
  }

  private static String outputFormat(WorkflowJob job) {
    return job.conf.getTrimmed(
        job.writesWithNewApi()
            ? MRJobConfig.OUTPUT_FORMAT_CLASS_ATTR
            : "mapred.output.format.class",
        TextOutputFormat.class.getName());
  }

  private static Set<String> ofBothApis(String newPackage, String name) {
    return Set.of(
        "org.apache.hadoop.mapreduce.lib." + newPackage + "." + name,
        "org.apache.hadoop.mapred." + name);
  }
}
