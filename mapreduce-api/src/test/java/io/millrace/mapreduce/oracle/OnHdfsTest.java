package io.millrace.mapreduce.oracle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.mapreduce.testing.Engines;
import io.millrace.mapreduce.testing.JobResult;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.map.TokenCounterMapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;
import org.junit.AfterClass;
import org.junit.Before;
import org.junit.BeforeClass;
import org.junit.ClassRule;
import org.junit.Test;

public class OnHdfsTest {
  @ClassRule public static final Engines ENGINES = new Engines();

  /** What reducers saw outside the input and output directories. */
  private static final List<FileStatus> SEEN = new CopyOnWriteArrayList<>();

  private static MiniDFSCluster cluster;
  private static FileSystem hdfs;
  private static JobResult expected;

  @BeforeClass
  public static void startHdfs() throws Exception {
    Configuration conf = new HdfsConfiguration();
    conf.setLong("dfs.namenode.fs-limits.min-block-size", 0);
    conf.setLong("dfs.blocksize", 64 << 10);
    cluster = new MiniDFSCluster.Builder(conf, ENGINES.newFolder("hdfs")).build();
    hdfs = cluster.getFileSystem();
    StringBuilder text = new StringBuilder();
    new Random(1)
        .ints(30_000, 0, 9000)
        .forEach(n -> text.append(n).append(n % 9 == 0 ? '\n' : ' '));
    try (OutputStream plain = hdfs.create(new Path("/data/input/blocks.txt"));
        OutputStream gzip = new GZIPOutputStream(hdfs.create(new Path("/data/input/one.gz")))) {
      plain.write(text.toString().getBytes(UTF_8));
      gzip.write(text.toString().getBytes(UTF_8));
    }
    expected = ENGINES.run(onHdfs(ENGINES.stock()), job -> countWords(job, "stock"));
  }

  @AfterClass
  public static void stopHdfs() {
    cluster.close();
  }

  @Before
  public void forget() {
    SEEN.clear();
  }

  @Test
  public void aPipelinedShuffleNeverReachesHdfsEvenWhenItSpills() throws Exception {
    run("pipelined");
    assertThat(SEEN).noneMatch(FileStatus::isFile);
  }

  @Test
  public void aMaterializedShuffleLiesInAPrivateDirectoryUntilTheJobEnds() throws Exception {
    run("materialized");
    assertThat(SEEN).anyMatch(FileStatus::isFile);
    assertPagesWerePrivateAndAreGone();
  }

  @Test
  public void aFailedJobRemovesItsMaterializedShuffle() throws Exception {
    Job job =
        ENGINES.job(
            onHdfs(
                ENGINES.millrace("millrace.mode=materialized", "mapreduce.reduce.maxattempts=1")),
            failing -> countWords(failing, "failed"));
    job.getConfiguration().setBoolean("fail", true);
    assertThat(job.waitForCompletion(false)).isFalse();
    assertThat(SEEN).anyMatch(FileStatus::isFile);
    assertPagesWerePrivateAndAreGone();
    assertThat(hdfs.listStatus(new Path("/data/failed"))).isEmpty();
  }

  @Test
  public void aMapMayRunAgainOverAFileThatGrewButNotOverOneThatWasReplaced() throws Exception {
    for (boolean appends : List.of(true, false)) {
      Path log = new Path("/data/log-" + appends);
      try (OutputStream out = hdfs.create(log)) {
        out.write("a\n".getBytes(UTF_8));
      }
      Job job = ENGINES.job(onHdfs(ENGINES.millrace()), own -> countWords(own, "of-" + appends));
      FileInputFormat.setInputPaths(job, log);
      job.setMapperClass(Logging.class);
      job.getConfiguration().setBoolean("appends", appends);
      assertThat(job.waitForCompletion(false)).isEqualTo(appends);
      assertThat(job.getStatus().getFailureInfo().contains(log + " has changed"))
          .isNotEqualTo(appends);
      assertThat(hdfs.getFileStatus(log).getLen()).isGreaterThan(2);
    }
  }

  private static void assertPagesWerePrivateAndAreGone() throws IOException {
    for (FileStatus file : SEEN.stream().filter(FileStatus::isFile).toList()) {
      Path directory = file.getPath().getParent();
      assertThat(file.getLen()).isPositive();
      assertThat(SEEN)
          .filteredOn(status -> status.getPath().equals(directory))
          .extracting(status -> status.getPermission().toString())
          .containsOnly("rwx------");
      assertThat(hdfs.exists(directory)).isFalse();
    }
  }

  private static void run(String mode) throws Exception {
    Configuration conf = onHdfs(ENGINES.millrace("millrace.mode=" + mode, "millrace.memory=256k"));
    ENGINES.run(conf, job -> countWords(job, mode)).assertSameAs(expected);
    assertThat(ENGINES.scratchFiles()).isEmpty();
  }

  private static Configuration onHdfs(Configuration conf) {
    FileSystem.setDefaultUri(conf, hdfs.getUri());
    return conf;
  }

  private static void countWords(Job job, String output) throws IOException {
    FileInputFormat.addInputPath(job, new Path("/data/input"));
    FileOutputFormat.setOutputPath(job, new Path("/data", output));
    job.setMapperClass(TokenCounterMapper.class);
    job.setReducerClass(Looking.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(IntWritable.class);
    job.setNumReduceTasks(2);
  }

  /** Its first attempt writes to its own file, and fails. */
  static final class Logging extends TokenCounterMapper {
    @Override
    protected void setup(Mapper<Object, Text, Text, IntWritable>.Context context)
        throws IOException {
      if (context.getTaskAttemptID().getId() == 0) {
        Path log = ((FileSplit) context.getInputSplit()).getPath();
        boolean appends = context.getConfiguration().getBoolean("appends", false);
        try (OutputStream out = appends ? hdfs.append(log) : hdfs.create(log)) {
          out.write("b\nc\n".getBytes(UTF_8));
        }
        throw new IOException("once");
      }
    }
  }

  static final class Looking extends IntSumReducer<Text> {
    @Override
    protected void setup(Context context) throws IOException {
      List<FileStatus> found = new ArrayList<>(List.of(hdfs.listStatus(new Path("/"))));
      found.removeIf(status -> status.getPath().getName().equals("data"));
      for (int i = 0; i < found.size(); i++) {
        if (found.get(i).isDirectory()) {
          found.addAll(List.of(hdfs.listStatus(found.get(i).getPath())));
        }
      }
      SEEN.addAll(found);
      if (context.getConfiguration().getBoolean("fail", false)) {
        throw new IOException("as asked");
      }
    }
  }
}
