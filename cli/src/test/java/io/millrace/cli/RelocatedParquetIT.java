package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.jobs.ParquetFlow;
import java.nio.file.Path;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

/** The packaged jars have a Parquet that works, and that no job's own copy can meet. */
public class RelocatedParquetIT {
  private static final String PRINTED =
      "null\n[Row[name=a, numbers=[1]], Row[name=b, numbers=[1]]]\n";

  @Rule public final Terminal terminal = new Terminal();

  @Before
  public void writeJar() throws Exception {
    terminal.write(
        "job.jar",
        JarBuilder.running(ParquetFlow.class)
            .add(ParquetFlow.Row.class)
            .add(ParquetFlow.Numbering.class)
            .bytes());
  }

  @Test
  public void aDataflowWritesAndReadsItUnderTheLauncher() throws Exception {
    assertThat(terminal.millrace("jar", "job.jar").succeeded().out()).isEqualTo(PRINTED);
  }

  @Test
  public void andWithTheSingleJarOnStockHadoop() throws Exception {
    Path single = Path.of(System.getProperty("checkout"), "cli/target/millrace-hadoop.jar");
    terminal.export("HADOOP_CLASSPATH", single.toString());

    assertThat(terminal.stockHadoop("job.jar").succeeded().out()).isEqualTo(PRINTED);
  }
}
