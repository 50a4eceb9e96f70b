package io.millrace.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.clients.bundled.LibraryVersions;
import java.util.List;
import org.junit.Test;

/** A job jar with Guava 20 and Jackson 2.15 in lib/, both older than Hadoop's. */
public class BundledLibrariesSlowIT extends Comparison {
  private static final Client CLIENT = Client.job("jobs-bundled.jar", LibraryVersions.class);
  private static final Reading<List<String>> LINES = (run, out) -> Outputs.all(out);

  @Test
  public void hadoopsCopiesWinByDefault() throws Exception {
    List<String> lines = agreed(Runner.ON_MILLRACE, CLIENT, "in OUT", LINES);

    assertThat(lines)
        .isNotEmpty()
        .noneMatch(line -> line.contains("guava-20.0") || line.contains("jackson-2.15"));
  }

  @Test
  public void theJobsCopiesWinWithUserClassPathFirst() throws Exception {
    assertOwnCopiesWin("mapreduce.job.user.classpath.first");
  }

  @Test
  public void theJobsCopiesWinWithAJobClassLoader() throws Exception {
    assertOwnCopiesWin("mapreduce.job.classloader");
  }

  /** The local runner ignores both settings; its tasks see what the driver's loader does. */
  private void assertOwnCopiesWin(String setting) throws Exception {
    terminal.export("HADOOP_USE_CLIENT_CLASSLOADER", "true");
    List<String> stock = answer(Runner.STOCK, CLIENT, "in OUT", LINES);
    terminal.export("HADOOP_USE_CLIENT_CLASSLOADER", "false");

    assertThat(stock)
        .isNotEmpty()
        .allMatch(line -> line.contains("\"guava-20.0.jar\",\"jackson-2.15.4\""));
    for (Runner runner : Runner.ON_MILLRACE) {
      assertThat(answer(runner, CLIENT, "-D" + setting + "=true in OUT", LINES))
          .as(runner.name())
          .isEqualTo(stock);
    }
  }
}
