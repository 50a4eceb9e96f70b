package io.millrace.mapreduce.oracle;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.mapreduce.oracle.Steps.Combining;
import io.millrace.mapreduce.oracle.Steps.Reducing;
import io.millrace.mapreduce.oracle.Steps.Values;
import io.millrace.mapreduce.testing.JobSetup;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;

/** A job and its input, all drawn from one seed. */
final class RandomJob implements JobSetup {
  private static final CompressionCodecFactory CODECS =
      new CompressionCodecFactory(new Configuration(false));

  private final SplittableRandom random;
  private final java.nio.file.Path input;
  private final KeyKind keys;
  private final int reducers;
  private final Combining combining;
  private final Values values;
  private final Reducing reducing;
  private final boolean newMapper;
  private final boolean newCombiner;
  private final boolean newReducer;
  private final boolean partitionsByValue;
  private final boolean sequenceOutput;
  private final String outputCodec;
  private final int lines;
  private final int distinctKeys;
  private final int splitBytes;
  private final boolean spillsOften;

  /** Consecutive seeds go through all kinds of key and of combiner. */
  @SuppressWarnings("EnumOrdinal") // Any order will do.
  RandomJob(int seed, java.nio.file.Path input) throws IOException {
    this.input = input;
    random = new SplittableRandom(seed);
    keys = KeyKind.values()[seed % KeyKind.values().length];
    reducers = pick(0, 1, 1, 1, 2, 2, 3, 3, 4, 11);
    int turn = seed % (Combining.values().length + 2);
    combining = turn < Combining.values().length ? Combining.values()[turn] : Combining.NONE;
    values =
        combining == Combining.STOCK_SUM ? pick(Values.INT, Values.LONG) : pick(Values.values());
    reducing =
        switch (combining) {
          case STOCK_SUM, OWN_SUM -> Reducing.SUM;
          case SCRAMBLING -> Reducing.EACH_RECORD;
          default -> pick(Reducing.DIGEST, Reducing.DIGEST, Reducing.DIGEST, Reducing.KEY_ONLY);
        };
    newMapper = random.nextBoolean();
    newCombiner = pick(newMapper, newMapper, !newMapper);
    newReducer = reducers == 0 ? newMapper : pick(newMapper, newMapper, !newMapper);
    partitionsByValue = random.nextInt(5) == 0;
    sequenceOutput = random.nextInt(4) == 0;
    outputCodec = pick("", "", "", "", "gzip", "deflate", "bzip2");
    lines = keys == KeyKind.JAVA_STRING ? pick(30, 1000) : pick(30, 1000, 3000, 3000, 20_000);
    distinctKeys = pick(1, 14, 14, 300, 300, 100_000, 100_000);
    splitBytes = pick(Integer.MAX_VALUE, 500 + 6 * lines);
    spillsOften =
        (reducing == Reducing.SUM || combining == Combining.NONE) && random.nextInt(3) == 0;
    writeInput();
  }

  /** Whether a map's records are combined exactly once on both engines, or not at all. */
  boolean combinesOnce(boolean memoryIsAmple) {
    return combining == Combining.NONE
        || (!spillsOften && (combining != Combining.STOCK_SUM || memoryIsAmple));
  }

  /** Whether keys reach the reducers out of order, so that their groups are a matter of chance. */
  boolean isDisordered() {
    return combining == Combining.SCRAMBLING && reducers > 0;
  }

  @SafeVarargs
  final <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  @Override
  public void configure(Job job) throws IOException {
    JobConf conf = (JobConf) job.getConfiguration();
    Steps.configure(conf, keys, values, combining, reducing);
    keys.configure(conf);
    conf.setMapOutputValueClass(new Steps(conf).value(0).getClass());
    conf.setNumReduceTasks(reducers);
    conf.setInt(MRJobConfig.IO_SORT_MB, spillsOften ? 1 : lines > 3000 ? 32 : 8);
    conf.setFloat(MRJobConfig.MAP_SORT_SPILL_PERCENT, spillsOften ? lines * 5e-6f + 0.01f : 0.8f);
    FileInputFormat.addInputPath(job, new Path(input.toUri()));
    FileInputFormat.setMaxInputSplitSize(job, splitBytes);
    configureMapper(job, conf);
    configureCombiner(job, conf);
    configureOutput(job, conf);
  }

  private void configureMapper(Job job, JobConf conf) {
    if (newMapper) {
      job.setMapperClass(NewApi.Mapping.class);
      if (partitionsByValue) {
        job.setPartitionerClass(NewApi.ByValue.class);
      }
    } else {
      conf.setMapperClass(OldApi.Mapping.class);
      if (partitionsByValue) {
        conf.setPartitionerClass(OldApi.ByValue.class);
      }
    }
  }

  private void configureCombiner(Job job, JobConf conf) {
    if (combining == Combining.STOCK_SUM && values == Values.INT) {
      job.setCombinerClass(IntSumReducer.class);
    } else if (combining != Combining.NONE && newCombiner) {
      job.setCombinerClass(
          combining == Combining.STOCK_SUM ? LongSumReducer.class : NewApi.Combining.class);
    } else if (combining != Combining.NONE) {
      conf.setCombinerClass(
          combining == Combining.STOCK_SUM
              ? org.apache.hadoop.mapred.lib.LongSumReducer.class
              : OldApi.Combining.class);
    }
  }

  private void configureOutput(Job job, JobConf conf) {
    if (newReducer) {
      job.setReducerClass(NewApi.Reducing.class);
    } else {
      conf.setReducerClass(OldApi.Reducing.class);
    }
    conf.setOutputKeyClass(reducers == 0 ? conf.getMapOutputKeyClass() : Text.class);
    conf.setOutputValueClass(reducers == 0 ? conf.getMapOutputValueClass() : Text.class);
    if (sequenceOutput && newReducer) {
      job.setOutputFormatClass(SequenceFileOutputFormat.class);
    } else if (sequenceOutput) {
      conf.setOutputFormat(org.apache.hadoop.mapred.SequenceFileOutputFormat.class);
    }
    if (!outputCodec.isEmpty()) {
      FileOutputFormat.setOutputCompressorClass(job, CODECS.getCodecByName(outputCodec).getClass());
      FileOutputFormat.setCompressOutput(job, true);
      conf.set(FileOutputFormat.COMPRESS_TYPE, lines > 30 ? "BLOCK" : "RECORD");
    }
  }

  private void writeInput() throws IOException {
    Files.createDirectories(input);
    int files = pick(1, 2, 3);
    for (int file = 0; file < files; file++) {
      CompressionCodec codec = CODECS.getCodecByName(pick("none", "none", "none", "gzip", "bzip2"));
      String name = file + (codec == null ? ".txt" : codec.getDefaultExtension());
      try (OutputStream raw = Files.newOutputStream(input.resolve(name));
          OutputStream out = codec == null ? raw : codec.createOutputStream(raw)) {
        out.write(text(file == 2 ? pick(0, 1) : lines / (file + 1)).getBytes(UTF_8));
      }
    }
  }

  private String text(int count) {
    double skew = pick(1.0, 3.0, 12.0);
    long bound = pick(1L, 5L, Long.MAX_VALUE);
    StringBuilder text = new StringBuilder();
    for (int line = 0; line < count; line++) {
      text.append((int) (distinctKeys * Math.pow(random.nextDouble(), skew)));
      for (int i = pick(0, 1, 1, 1, 3); i > 0; i--) {
        text.append(' ')
            .append(random.nextInt(count) == 0 ? Steps.HUGE : random.nextLong(bound) + 1);
      }
      text.append('\n');
    }
    return text.toString();
  }

  @Override
  public String toString() {
    return List.of(
            keys + " keys",
            values + " values",
            (newMapper ? "new" : "old") + " mapper",
            (newCombiner ? "new" : "old") + " combiner " + combining,
            reducers + (newReducer ? " new" : " old") + " reducers " + reducing,
            lines + " lines",
            distinctKeys + " distinct keys",
            spillsOften ? "many spills" : "one spill",
            (sequenceOutput ? "SequenceFile " : "text ") + outputCodec)
        .toString();
  }
}
