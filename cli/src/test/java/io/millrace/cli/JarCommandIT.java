package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.jobs.Probe;
import com.google.common.base.Ascii;
import io.millrace.cli.Terminal.Outcome;
import io.millrace.hdfsio.local.FastLocalFileSystem;
import net.jpountz.lz4.LZ4Exception;
import org.apache.hadoop.fs.LocalFileSystem;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

public class JarCommandIT {
  private static final String PROBE = Probe.class.getName();

  @Rule public final Terminal terminal = new Terminal();

  @Before
  public void writeJar() throws Exception {
    terminal.write("job.jar", JarBuilder.running(Probe.class).bytes());
  }

  @Test
  public void argumentsAndTheExitCodePassThrough() throws Exception {
    Outcome run = terminal.millrace("jar", "job.jar", "echo: two  words *", "echo:", "exit:7");

    assertThat(run).isEqualTo(new Outcome(7, " two  words *\n\n", ""));
  }

  @Test
  public void libAndClassesAreUnpackedAndThenDeleted() throws Exception {
    terminal.write(
        "fat.jar",
        new JarBuilder()
            .add("classes/", Probe.class)
            .add("lib/inner.jar", new JarBuilder().add(Rule.class).bytes())
            .add("data/stop words.txt", "the")
            .bytes());

    Outcome run =
        terminal.millrace(
            "jar", "fat.jar", PROBE, "origin:org.junit.Rule", "file:data/stop words.txt");

    assertThat(run.succeeded().out()).endsWith("/lib/inner.jar\nthe\n");
    assertThat(terminal.scratchFiles()).isEmpty();
  }

  @Test
  public void hadoopsLibrariesBeatTheJobsUnlessAskedButMillracesNever() throws Exception {
    terminal.write(
        "job.jar",
        JarBuilder.running(Probe.class).add(Ascii.class).add(LZ4Exception.class).bytes());
    String[] args = {
      "jar", "job.jar", "origin:" + Ascii.class.getName(), "origin:" + LZ4Exception.class.getName()
    };

    assertThat(terminal.millrace(args).out()).matches(".*/guava-.*\n.*/job.jar\n");
    terminal.export("HADOOP_USE_CLIENT_CLASSLOADER", "true");
    assertThat(terminal.millrace(args).out()).matches(".*/job.jar\n.*/job.jar\n");
  }

  @Test
  public void hadoopClasspathMayHoldTheMainClassBehindAWildcard() throws Exception {
    terminal.write("empty.jar", new JarBuilder().add("a", "b").bytes());
    terminal.write("more jars/probe.jar", new JarBuilder().add(Probe.class).bytes());
    terminal.export("HADOOP_CLASSPATH", "missing.jar:more jars/*");

    assertThat(terminal.millrace("jar", "empty.jar", PROBE, "echo:hi"))
        .isEqualTo(new Outcome(0, "hi\n", ""));
  }

  @Test
  public void freshConfigurationsChooseMillraceWhateverTheSiteSays() throws Exception {
    terminal.writeSetting("conf/mapred-site.xml", "mapreduce.framework.name", "yarn");
    terminal.writeSetting("conf/core-site.xml", "colour", "red");
    terminal.export("HADOOP_CONF_DIR", "conf");

    Outcome run =
        terminal.millrace(
            "jar",
            "job.jar",
            "setting:colour",
            "setting:mapreduce.framework.name",
            "setting:fs.file.impl");

    assertThat(run.out().lines())
        .containsExactly("red", "millrace", FastLocalFileSystem.class.getName());
  }

  @Test
  public void theUsersLocalFileSystemAndLoggingAreKept() throws Exception {
    terminal.writeSetting("conf/core-site.xml", "fs.file.impl", LocalFileSystem.class.getName());
    terminal.write(
        "conf/log4j.properties",
        """
        log4j.rootLogger=INFO,out
        log4j.appender.out=org.apache.log4j.ConsoleAppender
        log4j.appender.out.layout=org.apache.log4j.SimpleLayout
        """);
    terminal.export("HADOOP_CONF_DIR", "conf");

    Outcome run = terminal.millrace("jar", "job.jar", "setting:fs.file.impl", "log:hello");

    assertThat(run.out().lines()).contains(LocalFileSystem.class.getName(), "INFO - hello");
    assertThat(run.err()).isEmpty();
  }

  @Test
  public void aDriversOwnExceptionKeepsItsFrames() throws Exception {
    Outcome run = terminal.millrace("jar", "job.jar", "riddle:");

    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.err()).contains("no answer to riddle", "at " + PROBE + ".answer(Probe.java:");
  }
}
