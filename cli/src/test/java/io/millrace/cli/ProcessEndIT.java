package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.jobs.StalledJob;
import io.millrace.cli.Terminal.Running;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import org.junit.After;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

public class ProcessEndIT {
  private static final int TERMINATED = 143;
  private static final String INPUT = "a line of some length\n".repeat(20_000);

  @Rule public final Terminal terminal = new Terminal();
  private ServerSocket server;

  @Before
  public void listen() throws IOException {
    server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    server.setSoTimeout(60_000);
  }

  @After
  public void stopListening() throws IOException {
    server.close();
  }

  /** With too little memory for the input, so that there are scratch files to leave behind. */
  private Running startJob(String mode) throws IOException {
    terminal.write("in", INPUT);
    terminal.write(
        "job.jar",
        JarBuilder.running(StalledJob.class).add(StalledJob.StalledReducer.class).bytes());
    return terminal.start(
        List.of(Terminal.LAUNCHER, "jar", "job.jar", "-Dport=" + server.getLocalPort()),
        "-Dmillrace.mode=" + mode,
        "-Dmillrace.memory=128k",
        "in",
        "out");
  }

  @Test(timeout = 120_000)
  public void afterMainReturnsTheProcessEndsWithItsLastJob() throws Exception {
    Running job = startJob("pipelined");
    server.accept().close();

    job.await().succeeded();
    assertThat(terminal.path("out/_SUCCESS")).exists();
    assertThat(terminal.scratchFiles()).isEmpty();
  }

  @Test
  public void aSignalLeavesNothingOfAPipelinedJob() throws Exception {
    assertSignalLeavesNothing("pipelined");
  }

  @Test
  public void aSignalLeavesNothingOfAMaterializedJob() throws Exception {
    assertSignalLeavesNothing("materialized");
  }

  /** SIGTERM takes the path of Ctrl-C, which a build started in the background would ignore. */
  private void assertSignalLeavesNothing(String mode) throws Exception {
    Running job = startJob(mode);
    try (Socket unused = server.accept()) {
      assertThat(terminal.scratchFiles()).isNotEmpty();
      assertThat(terminal.path("out/_temporary")).exists();
      job.process().destroy();

      assertThat(job.await().exitCode()).isEqualTo(TERMINATED);
    }
    assertThat(terminal.path("out").toFile().list()).isNullOrEmpty();
    assertThat(terminal.scratchFiles()).isEmpty();
    assertThat(terminal.path("in")).hasContent(INPUT);
  }
}
