package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.cli.Terminal.Outcome;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.Rule;
import org.junit.Test;

/** Needs GNU time, and 8 GB of disk. */
public class SmallHeapSlowIT {
  private static final String JAR = Terminal.HADOOP_EXAMPLES;
  private static final long RECORDS = 20_000_000;
  private static final long MAX_RESIDENT_BYTES = 700_000_000;

  @Rule public final Terminal terminal = new Terminal();

  @Test
  public void sortsTwoGigabytesInA256MegabyteHeap() throws Exception {
    terminal.export("HADOOP_OPTS", "-Xmx256m");
    Outcome generated = terminal.millrace("jar", JAR, "teragen", "" + RECORDS, "in").succeeded();
    Matcher checksum = Pattern.compile("CHECKSUM=(\\d+)").matcher(generated.err());
    assertThat(checksum.find()).isTrue();

    for (String mode : List.of("pipelined", "materialized")) {
      List<String> timed =
          List.of("/usr/bin/time", "-f%M", "-opeak", Terminal.LAUNCHER, "jar", JAR);
      terminal
          .start(
              timed, "terasort", "-Dmillrace.mode=" + mode, "-Dmapreduce.job.reduces=2", "in", mode)
          .await()
          .succeeded();
      long residentBytes = 1024 * Long.parseLong(Files.readString(terminal.path("peak")).strip());
      System.out.println(mode + ": " + residentBytes + " bytes resident");
      assertThat(residentBytes).as(mode).isLessThan(MAX_RESIDENT_BYTES);
      assertThat(terminal.scratchFiles()).isEmpty();

      // TeraValidate adds a line for each record out of order, and sums the records' checksums.
      terminal.millrace("jar", JAR, "teravalidate", mode, mode + "-report").succeeded();
      assertThat(terminal.path(mode + "-report/part-r-00000"))
          .hasContent("checksum\t" + Long.toHexString(Long.parseLong(checksum.group(1))));
    }
  }
}
