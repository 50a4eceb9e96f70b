package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.jobs.Probe;
import com.google.common.base.Splitter;
import io.millrace.cli.Terminal.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.Rule;
import org.junit.Test;

public class LauncherIT {
  @Rule public final Terminal terminal = new Terminal();

  @Test
  public void theClassicExampleCountsWordsAndLogsAsHadoopDoes() throws Exception {
    terminal.write("a.txt", "to be\tor  not\n\nto be");
    terminal.write("b.txt", "naïve, be\n");

    Outcome run =
        terminal.millrace("example", "wordcount-classic", "a.txt", "b.txt", "out").succeeded();

    assertThat(Files.readString(terminal.path("out/part-r-00000")))
        .isEqualTo("be\t3\nnaïve,\t1\nnot\t1\nor\t1\nto\t2\n");
    assertThat(terminal.path("out/_SUCCESS")).exists();
    assertThat(run.out()).isEmpty();
    assertThat(run.err())
        .containsPattern("(?m)^[-\\d]+ [:,\\d]+ INFO mapreduce.Job: Running job: job_\\w+_\\d{4}$")
        .contains("\t\tMap input records=4\n")
        .doesNotContain("WARN", "FileOutputCommitter", "building");
    assertThat(terminal.scratchFiles()).isEmpty();
  }

  @Test
  public void theDataflowExampleCountsWordsIntoOneFile() throws Exception {
    terminal.write("in", "b a b");

    Outcome run = terminal.millrace("example", "wordcount", "in", "out").succeeded();

    assertThat(Files.readAllLines(terminal.path("out/part-00000")))
        .containsExactlyInAnyOrder("a\t1", "b\t2");
    assertThat(run.out()).isEmpty();
    assertThat(terminal.scratchFiles()).isEmpty();
  }

  @Test
  public void aMissingOrUnknownExampleListsThem() throws Exception {
    for (Outcome run : List.of(terminal.millrace("example"), terminal.millrace("example", "x"))) {
      assertThat(run.exitCode()).isEqualTo(2);
      assertThat(run.out()).contains("wordcount");
    }
  }

  @Test
  public void helpListsTheCommands() throws Exception {
    assertThat(terminal.millrace("--help").succeeded().out())
        .contains("jar JAR [MAIN] ARGS", "example NAME", "classpath");
  }

  @Test
  public void anUnknownCommandIsNamed() throws Exception {
    Outcome run = terminal.millrace("jarr");

    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.err()).contains("unknown command 'jarr'");
  }

  @Test
  public void worksThroughALink() throws Exception {
    Path link = Files.createSymbolicLink(terminal.path("mr"), Path.of(Terminal.LAUNCHER));

    Outcome run = terminal.start(List.of(link.toString()), "--version").await().succeeded();

    assertThat(run.out()).startsWith("Millrace " + System.getProperty("project.version") + " ");
    assertThat(run.err()).isEmpty();
  }

  @Test
  public void theClassPathIsAbsoluteAndInOrder() throws Exception {
    terminal.write("conf/core-site.xml", "<configuration/>");
    terminal.write("jars/extra.jar", new JarBuilder().add("a", "b").bytes());
    terminal.export("HADOOP_CONF_DIR", "conf");
    terminal.export("HADOOP_CLASSPATH", ":jars/*");

    String out = terminal.millrace("classpath").succeeded().out();

    assertThat(out).hasLineCount(1);
    List<Path> entries = Splitter.on(':').splitToStream(out.strip()).map(Path::of).toList();
    assertThat(entries).allSatisfy(entry -> assertThat(entry).isAbsolute().exists());
    assertThat(out)
        .containsSubsequence("millrace-mapreduce-api", "hadoop-mapreduce-client-common")
        .doesNotContain("millrace-examples");
    assertThat(entries.stream().map(entry -> entry.getFileName().toString()))
        .endsWith("conf", "extra.jar");
  }

  @Test
  public void theUsersHeapAndCollectorWin() throws Exception {
    terminal.write("job.jar", JarBuilder.running(Probe.class).bytes());
    terminal.export("HADOOP_OPTS", "-Xmx100m  -XX:+UseG1GC -Dcolour=red");

    Outcome run = terminal.millrace("jar", "job.jar", "heap:", "collector:", "property:colour");

    assertThat(run.out().lines()).containsExactly("100", "G1 Young Generation", "red");
    assertThat(run.err()).isEmpty();
  }

  @Test
  public void hadoopsClassesComeFromTheArchive() throws Exception {
    terminal.write("job.jar", JarBuilder.running(Probe.class).bytes());
    terminal.write("extra.jar", new JarBuilder().add("a", "b").bytes());
    terminal.export("HADOOP_CLASSPATH", "extra.jar");
    terminal.export("HADOOP_OPTS", "-Xlog:class+load");

    assertThat(terminal.millrace("jar", "job.jar").succeeded().out())
        .contains("org.apache.hadoop.conf.Configuration source: shared objects file");
  }

  @Test
  public void aJavaHomeWithoutJavaIsNamed() throws Exception {
    terminal.export("JAVA_HOME", terminal.path("no jdk").toString());

    Outcome run = terminal.millrace("--version");

    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.err()).contains("JAVA_HOME", "no jdk");
  }
}
