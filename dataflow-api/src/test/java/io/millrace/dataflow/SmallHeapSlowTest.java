package io.millrace.dataflow;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.Rule;
import org.junit.Test;

/** Data many times the heap, in a process of 256 MB with 256 file descriptors. */
public class SmallHeapSlowTest {
  @Rule public final Flows flows = new Flows();

  private String run(int expectedExit, String... arguments)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(List.of("bash", "-c", "ulimit -n $((256 + $0)) && exec \"$@\""));
    String classPath = System.getProperty("java.class.path");
    // The JVM keeps each jar of its class path open.
    command.add(Integer.toString(classPath.split(":", -1).length));
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx256m", "-XX:+UseParallelGC", "-cp", classPath));
    command.addAll(
        List.of("-Dmillrace.home=home", "-Dmillrace.slots=2", LargeJobs.class.getName()));
    command.addAll(List.of(arguments));
    Path answer = Path.of(flows.path("answer"));
    Path errors = Path.of(flows.path("errors"));
    int exit =
        new ProcessBuilder(command)
            .directory(flows.getRoot())
            .redirectOutput(answer.toFile())
            .redirectError(errors.toFile())
            .start()
            .waitFor();
    assertThat(exit).as(Files.readString(errors)).isEqualTo(expectedExit);
    // Hadoop's test jars send the log to standard output too.
    return exit == 0 ? Iterables.getLast(Files.readAllLines(answer)) : Files.readString(errors);
  }

  @Test
  public void sortsTwoGigabytes() throws Exception {
    assertThat(run(0, "sort")).isEqualTo("0..10000000");
  }

  @Test
  public void groupsTwoGigabytes() throws Exception {
    assertThat(run(0, "group")).isEqualTo("10000000");
  }

  @Test
  public void joinsTwoGigabytesWithOne() throws Exception {
    assertThat(run(0, "join")).isEqualTo("5000000");
  }

  @Test
  public void groupsAndOuterJoinsAKeyLargerThanTheHeap() throws Exception {
    assertThat(run(0, "giant-key")).isEqualTo("[Pair[key=0, value=1500000]] 1500001 1500001");
  }

  @Test
  public void aPartitionMayExceedWhatAnIntCounts() throws Exception {
    assertThat(run(0, "one-partition")).isEqualTo("0..11000000");
  }

  @Test
  public void thousandsOfInputsSpillsAndOutputsNeedFewDescriptors() throws Exception {
    assertThat(run(0, "-Dmillrace.memory=32k", "many-files")).isEqualTo("500000 rows in 1000");
  }

  @Test
  public void aRecordLargerThanTheHeapFailsNamingItsSource() throws Exception {
    assertThat(run(1, "too-large", flows.file("seed.txt", List.of("abc"))))
        .contains("seed.txt", "OutOfMemoryError");
  }
}
