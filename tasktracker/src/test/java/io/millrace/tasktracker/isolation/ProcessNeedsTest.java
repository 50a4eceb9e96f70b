package io.millrace.tasktracker.isolation;

import static io.millrace.tasktracker.isolation.JobJars.task;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.DeflaterOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.examples.WordCount;
import org.apache.hadoop.mapred.JobConf;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class ProcessNeedsTest {
  private static final String MAPPER = "mapreduce.job.map.class";
  private static final Configuration DEFAULTS = new JobConf();

  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  static Configuration job(String... keysAndValues) {
    Configuration job = new Configuration(DEFAULTS);
    job.size();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      job.set(keysAndValues[i], keysAndValues[i + 1]);
    }
    return job;
  }

  private static Optional<String> settings(String... keysAndValues) {
    return ProcessNeeds.reason(job(keysAndValues), List.of(), false);
  }

  private List<Path> jar(String classes) throws IOException {
    return JobJars.jar(folder.getRoot().toPath(), classes);
  }

  private Optional<String> code(String members, String body, boolean links) throws IOException {
    return ProcessNeeds.reason(
        job(MAPPER, "job.Task"), jar(task(members, body + " return 0;")), links);
  }

  private static void assertSays(Optional<String> reason, String words) {
    assertThat(reason.orElse("threads will do")).contains(words).endsWith(".");
  }

  @Test
  public void theOrdinaryExamplesStayThreadsEvenWithCacheLinks() throws Exception {
    List<Path> examples = List.of(JobJars.entryOf(WordCount.class));
    for (String classes :
        List.of(
            "WordCount$TokenizerMapper WordCount$IntSumReducer",
            "QuasiMonteCarlo$QmcMapper QuasiMonteCarlo$QmcReducer",
            "terasort.TeraInputFormat terasort.TeraOutputFormat terasort.TeraSort$TotalOrderPartitioner",
            "terasort.TeraGen$SortGenMapper terasort.TeraGen$RangeInputFormat",
            "terasort.TeraValidate$ValidateMapper terasort.TeraValidate$ValidateReducer",
            "SecondarySort$MapClass SecondarySort$Reduce SecondarySort$IntPair SecondarySort$FirstGroupingComparator",
            "RandomWriter$RandomMapper RandomWriter$RandomInputFormat RandomTextWriter$RandomTextMapper",
            "WordMean$WordMeanMapper WordMedian$WordMedianMapper MultiFileWordCount$MyInputFormat",
            "BaileyBorweinPlouffe$BbpMapper BaileyBorweinPlouffe$BbpReducer BaileyBorweinPlouffe$BbpInputFormat",
            "dancing.DistributedPentomino$PentMap dancing.OneSidedPentomino")) {
      String names = classes.replaceAll("(^| )", "$1org.apache.hadoop.examples.");
      for (String name : names.split(" ", -1)) {
        Class.forName(name); // A misspelt name would pass unchecked.
      }
      assertThat(ProcessNeeds.reason(job(MAPPER, names), examples, true)).as(classes).isEmpty();
    }
  }

  @Test
  public void heapFlagsAndHadoopsHomeDoNotNeedAProcess() {
    assertThat(
            settings(
                "mapreduce.map.java.opts",
                    "-Xmx2g -server -XX:+UseG1GC -XX:MaxRAMPercentage=70 -Djava.net.preferIPv4Stack=true",
                "mapreduce.map.env", "HADOOP_MAPRED_HOME=/opt/hadoop"))
        .isEmpty();
  }

  @Test
  public void otherFlagsAndVariablesDoAndTheirValuesStayUnsaid() {
    assertThat(settings("mapred.child.java.opts", "-Xmx1g -Dpassword=secret"))
        .hasValue("mapred.child.java.opts starts the task's JVM with -Dpassword.");
    assertSays(settings("mapreduce.reduce.java.opts", "-javaagent:a.jar"), "-javaagent");
    assertSays(settings("mapreduce.map.java.opts", "-Xss16m"), "-Xss16m");
    assertSays(settings("mapreduce.reduce.env", "JAVA_HOME=/j,TZ=UTC"), "variable TZ");
    assertSays(settings("mapreduce.map.env.LANG", "C"), "variable LANG");
  }

  @Test
  public void streamingPipesAggregatorsJdbcAndPlanInterpretersNeedAProcess() {
    assertSays(
        settings("mapred.mapper.class", "org.apache.hadoop.streaming.PipeMapper"), "Streaming");
    assertSays(
        settings("mapred.map.runner.class", "org.apache.hadoop.mapred.pipes.PipesMapRunner"),
        "Pipes");
    assertSays(
        settings(MAPPER, "org.apache.hadoop.mapreduce.lib.aggregate.ValueAggregatorMapper"),
        "static fields");
    assertSays(settings("mapreduce.jdbc.driver.class", "job.Driver"), "JDBC");
  }

  @Test
  public void theUsersClassesInASerializedPlanAreChecked() throws Exception {
    String harmful = "System.setProperty(\"a\", \"b\");";

    assertThat(planned("", "job.Task")).isEmpty();
    assertThat(planned(harmful, "job.Other")).isEmpty();
    assertSays(planned(harmful, "job.Task"), "changes the whole JVM");
    assertSays(planned(harmful, "job.", "Task('imported')"), "changes the whole JVM");
    assertSays(planned(harmful, encoded("nested", "job.Task")), "changes the whole JVM");
    assertSays(planned("", "java.lang.invoke.SerializedLambda"), "cannot be checked");
  }

  private Optional<String> planned(String body, String... plan) throws IOException {
    Configuration job = job(MAPPER, "org.apache.pig.Interpreter", "plan", encoded(plan));
    return ProcessNeeds.reason(job, jar(task("", body + " return 0;")), false);
  }

  private static String encoded(String... plan) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(new DeflaterOutputStream(bytes))) {
      out.writeObject(plan);
    }
    return Base64.getEncoder().encodeToString(bytes.toByteArray());
  }

  @Test
  public void aLinkCountsOnlyIfItMayBeOpenedOutsideHadoopsFileSystem() throws Exception {
    assertSays(
        code("", "new FileReader(\"words\");", true), "job.Task.call uses java.io.FileReader");
    assertSays(code("", "java.nio.file.Path.of(\"words\");", true), "distributed cache");
    assertThat(code("", "new FileReader(\"/etc/words\");", false)).isEmpty();
    assertThat(
            code(
                "",
                "org.apache.hadoop.fs.FileSystem.getLocal(null).open(new org.apache.hadoop.fs.Path(\"words\"));",
                true))
        .isEmpty();
  }

  @Test
  public void codeThatTouchesTheWholeProcessNeedsItsOwn() throws Exception {
    assertSays(code("static { System.loadLibrary(\"z\"); }", "", false), "native library");
    assertSays(
        code("", "Optional.<TimeZone>empty().ifPresent(TimeZone::setDefault);", false),
        "whole JVM");
    assertSays(code("", "System.getProperties().put(1, 2);", false), "system properties");
    assertSays(code("", "Runtime.getRuntime().addShutdownHook(null);", false), "JVM to end");
    assertSays(code("", "new FileWriter(\"scratch\");", false), "working directory");
    assertSays(
        code(
            "static { WritableComparator.define(Text.class, new Text.Comparator() {}); }",
            "",
            false),
        "other jobs");
  }

  @Test
  public void callsAreFollowedThroughInterfacesAndClassNames() throws Exception {
    String step =
        "interface Step { void go(); } static class Bad implements Step { public void go() { System.setOut(null); } }";
    assertSays(code(step, "Step s = new Bad(); s.go();", false), "job.Task$Bad.go");
    assertSays(
        code(step, "((Step) Class.forName(\"job.Task$Bad\").newInstance()).go();", false),
        "job.Task$Bad.go");
    assertThat(code(step, "new Bad();", false)).isEmpty();
  }

  @Test
  public void aMapperIsNotBlamedForItsDriver() throws Exception {
    List<Path> jar =
        jar(
            """
            class Driver extends Configured implements Tool {
              public static void main(String[] args) { System.setProperty("a", "b"); }
              public int run(String[] args) throws Exception { new FileReader("f"); main(args); return 0; }
              static int twice(int n) { return 2 * n; }
              static class Map extends Mapper<Text, Text, Text, Text> {
                static final Object LOG = org.slf4j.LoggerFactory.getLogger(Driver.class);
                protected void map(Text k, Text v, Context c) { twice(1); } } }
            """);
    assertThat(ProcessNeeds.reason(job(MAPPER, "job.Driver$Map"), jar, true)).isEmpty();
  }

  @Test
  public void classesThatHadoopLoadsItselfNeedAProcessOnlyIfTheyAreTheJobs() throws Exception {
    List<Path> jar =
        jar("class Plain implements Serializable {} class Value extends IntWritable {}");
    String value = "mapreduce.map.output.value.class";
    String java = "org.apache.hadoop.io.serializer.JavaSerialization";
    String join = "org.apache.hadoop.mapreduce.lib.join.CompositeInputFormat";

    assertSays(
        ProcessNeeds.reason(job("io.serializations", java, value, "job.Plain"), jar, false),
        "job.Plain");
    assertThat(
            ProcessNeeds.reason(
                job("io.serializations", java, value, "java.lang.Long"), jar, false))
        .isEmpty();
    assertSays(
        ProcessNeeds.reason(
            job("mapreduce.job.inputformat.class", join, value, "job.Value"), jar, false),
        "job.Value");
    assertThat(ProcessNeeds.reason(job("mapreduce.job.inputformat.class", join), jar, false))
        .isEmpty();
    assertThat(
            ProcessNeeds.reason(
                job(MAPPER, "job.Value", value, "org.apache.hadoop.io.MapWritable"), jar, false))
        .isEmpty();
  }

  @Test
  public void avroNeedsAProcessForRecordClassesButNotForGenericRecords() throws Exception {
    assertSays(
        code(
            "abstract static class Row extends org.apache.avro.specific.SpecificRecordBase {}",
            "Object o = null; Row row = (Row) o;",
            false),
        "job.Task$Row");
    assertSays(code("", "org.apache.avro.reflect.ReflectData.get();", false), "Avro's reflection");
    assertThat(code("", "new org.apache.avro.generic.GenericData.Record(null);", false)).isEmpty();
  }

  @Test
  public void aFileSystemThatOnlyTheJobJarProvidesNeedsAProcess() throws Exception {
    Map<String, byte[]> entries =
        new HashMap<>(
            JobJars.compile("job", "class Own extends org.apache.hadoop.fs.LocalFileSystem {}"));
    entries.put(
        "META-INF/services/org.apache.hadoop.fs.FileSystem",
        "# Providers\norg.apache.hadoop.fs.LocalFileSystem\njob.Own\n".getBytes(UTF_8));
    assertSays(
        ProcessNeeds.reason(
            job(), List.of(JobJars.write(folder.newFile().toPath(), entries)), false),
        "job.Own");
  }

  @Test
  public void reachingIntoHadoopsPackageNeedsAProcess() throws Exception {
    Map<String, byte[]> classes =
        JobJars.compile(
            "org.apache.hadoop.util",
            "class Inside { Inside() { ReflectionUtils.clearCache(); } } class Beside { Beside() { Time.now(); } }");
    List<Path> jar = List.of(JobJars.write(folder.newFile().toPath(), classes));

    assertSays(
        ProcessNeeds.reason(job(MAPPER, "org.apache.hadoop.util.Inside"), jar, false),
        "package-private");
    assertThat(ProcessNeeds.reason(job(MAPPER, "org.apache.hadoop.util.Beside"), jar, false))
        .isEmpty();
  }
}
