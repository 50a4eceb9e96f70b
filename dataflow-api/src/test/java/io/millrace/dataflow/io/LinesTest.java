package io.millrace.dataflow.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.io.Split;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class LinesTest {
  @Rule public final TemporaryFolder folder = new TemporaryFolder();
  private final IoFixture io = new IoFixture();

  private String file(byte[] bytes) throws IOException {
    return Files.write(folder.newFile().toPath(), bytes).toString();
  }

  @Test
  public void givesTheSameLinesWhereverTheFileIsCut() throws Exception {
    for (String text :
        List.of(
            "", "\n", "\r\n", "a", "\r\r\n\n\r", "é€😀\r\n\r\nb\rlonger than a word\n\uFEFFend")) {
      for (String mark : List.of("", "\uFEFF")) {
        byte[] bytes = (mark + text).getBytes(UTF_8);
        FileSource<String> source = Lines.utf8().from(file(bytes));
        for (int size = 1; size <= bytes.length + 1; size++) {
          assertThat(io.splitEvery(size).read(source))
              .as("cut every %d bytes", size)
              .isEqualTo(text.lines().toList());
        }
      }
    }
  }

  @Test
  public void agreesWithTheJdkOnLinesThatCrossBuffers() throws Exception {
    Random random = new Random(19);
    for (int round = 0; round < 30; round++) {
      StringBuilder text = new StringBuilder();
      int longest = 1 << random.nextInt(19);
      while (text.length() < 300_000) {
        text.append((random.nextInt(4) == 0 ? "ü" : "x").repeat(random.nextInt(longest + 1)));
        text.append(List.of("\n", "\r", "\r\n").get(random.nextInt(3)));
      }
      FileSource<String> source = Lines.utf8().from(file(text.toString().getBytes(UTF_8)));
      assertThat(io.splitEvery(2_000 + random.nextInt(1 << (12 + round % 8))).read(source))
          .isEqualTo(text.toString().lines().toList());
    }
  }

  @Test
  public void readsOtherCharacterSetsWithOrWithoutAMark() throws Exception {
    // U+0A0D holds the bytes of both line breaks.
    String text = "\u0A0Dé😀\r\n".repeat(3000) + "last";
    for (Charset charset : List.of(UTF_16LE, UTF_16BE, Charset.forName("GB18030"))) {
      for (String mark : List.of("", "\uFEFF")) {
        String file = file((mark + text).getBytes(charset));
        assertThat(io.splitEvery(100).read(Lines.in(charset).from(file)))
            .isEqualTo(text.lines().toList());
      }
    }
    assertThat(io.read(Lines.in(UTF_16).from(file("\uFEFFa\nb".getBytes(UTF_16LE)))))
        .containsExactly("a", "b");
    assertThat(io.read(Lines.in(ISO_8859_1).from(file("café".getBytes(ISO_8859_1)))))
        .containsExactly("café");
  }

  @Test
  public void rejectsUndecodableLinesWithTheirPlaceAndGoesOn() throws Exception {
    String file = file("good\ncafé\nfine\n\u0081\n".getBytes(ISO_8859_1));
    List<BadRow> bad = new ArrayList<>();
    io.rejectingInto(bad);

    assertThat(io.read(Lines.utf8().from(file))).containsExactly("good", "fine");
    assertThat(io.splitEvery(12).read(Lines.utf8().from(file))).containsExactly("good", "fine");
    assertThat(io.read(Lines.in(Charset.forName("windows-1252")).from(file)))
        .containsExactly("good", "café", "fine");

    assertThat(bad)
        .extracting(BadRow::file, BadRow::place)
        .containsExactly(
            tuple(file, "line 2"),
            tuple(file, "line 4"),
            tuple(file, "line 2"),
            tuple(file, "byte 15"),
            tuple(file, "line 4"));
    assertThat(bad.get(4).reason()).contains("windows-1252");
    assertThat(io.place()).isEqualTo(file + ", line 4");
  }

  @Test
  public void keepsAReplacementCharacterThatTheFileReallyHolds() throws Exception {
    assertThat(io.read(Lines.utf8().from(file("a\uFFFDb".getBytes(UTF_8)))))
        .containsExactly("a\uFFFDb");
  }

  @Test
  public void refusesAFileWhoseMarkContradictsTheCharacterSet() throws Exception {
    String file = file("\uFEFFa\nb\n".getBytes(UTF_16LE));
    assertThatThrownBy(() -> io.rejectingInto(new ArrayList<>()).read(Lines.utf8().from(file)))
        .isInstanceOf(DataflowException.class)
        .hasMessageContainingAll(file, "UTF-16LE");
  }

  @Test
  public void refusesALineBeyondTheLimitWithoutReadingItAll() throws Exception {
    String file = file("short\n".getBytes(UTF_8));
    try (RandomAccessFile sparse = new RandomAccessFile(file, "rw")) {
      sparse.setLength(8L << 30);
    }
    assertThatThrownBy(() -> io.read(Lines.utf8().from(file)))
        .isInstanceOf(DataflowException.class)
        .hasMessageContainingAll(file, "line 2", "64 MB");
  }

  @Test
  public void probesSampleAllOfTheInputEvenly() throws Exception {
    List<String> files = new ArrayList<>();
    for (int i = 0; i < 200; i++) {
      files.add(file((i / 50 + " is the quarter.\n").repeat(i % 2 * 1000 + 30).getBytes(UTF_8)));
    }
    FileSource<String> source = Lines.utf8().from(files.toArray(String[]::new));
    List<Split> probes = source.probes(source.split(io.splitEvery(5000)), 20);

    assertThat(probes.stream().mapToLong(Split::bytes).sum()).isEqualTo(20 * 8192);
    List<String> sample = io.read(source, probes);
    for (int quarter = 0; quarter < 4; quarter++) {
      String line = quarter + " is the quarter.";
      assertThat(sample.stream().filter(line::equals).count() / (double) sample.size())
          .isBetween(0.24, 0.26);
    }
  }
}
