package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.Rule;
import org.junit.Test;

public class FrameworkChoiceIT {
  private static final String FRAMEWORK = "mapreduce.framework.name";
  private static final String STOCK_RUNNER = "mapred.LocalJobRunner";

  @Rule public final Terminal terminal = new Terminal();

  private String logOfJob(String... options) throws IOException, InterruptedException {
    terminal.write("in", "some words\n");
    List<String> command =
        new ArrayList<>(List.of(Terminal.LAUNCHER, "example", "wordcount-classic"));
    command.addAll(List.of(options));
    return terminal.start(command, "in", "out").await().succeeded().err();
  }

  @Test
  public void millraceWinsOverSiteFilesAndTheConfOption() throws Exception {
    terminal.writeSetting("conf/mapred-site.xml", FRAMEWORK, "local");
    terminal.writeSetting("job.xml", FRAMEWORK, "local");
    terminal.export("HADOOP_CONF_DIR", "conf");

    assertThat(logOfJob("-conf", "job.xml")).doesNotContain(STOCK_RUNNER);
  }

  @Test
  public void anExplicitChoiceWinsOverMillrace() throws Exception {
    assertThat(logOfJob("-D", FRAMEWORK + "=local")).contains(STOCK_RUNNER);
  }
}
