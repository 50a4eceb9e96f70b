package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.cli.Terminal.Outcome;
import io.millrace.cli.Terminal.Running;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.Rule;
import org.junit.Test;

public class FreshCheckoutSlowIT {
  private static final String BUILDING = "millrace: building";

  @Rule public final Terminal terminal = new Terminal();

  @Test
  public void buildsOnceForTwoStartsAndAgainOnlyAfterAChange() throws Exception {
    Path clone = terminal.path("a clone");
    FileUtils.copyDirectory(
        Terminal.CHECKOUT.toFile(),
        clone.toFile(),
        file -> !Set.of("target", ".git").contains(file.getName()));
    assertThat(clone.resolve("bin/millrace").toFile().setExecutable(true)).isTrue();
    List<String> launcher = List.of("a clone/bin/millrace");
    terminal.write("in", "b a b");

    Running first = terminal.start(launcher, "example", "wordcount-classic", "in", "one");
    Running second = terminal.start(launcher, "example", "wordcount-classic", "in", "two");
    List<Outcome> both = List.of(first.await().succeeded(), second.await().succeeded());
    assertThat(both).filteredOn(run -> run.err().contains(BUILDING)).hasSize(1);
    assertThat(both).allMatch(run -> run.out().isEmpty());
    assertThat(Stream.of("one", "two").map(out -> terminal.path(out + "/part-r-00000")))
        .allSatisfy(part -> assertThat(part).hasContent("a\t1\nb\t2\n"));
    assertThat(terminal.start(launcher, "--help").await().succeeded().err()).isEmpty();

    Path main = clone.resolve("cli/src/main/java/io/millrace/cli/Main.java");
    String source = Files.readString(main);
    Files.writeString(main, source + "not Java");
    Outcome broken = terminal.start(launcher, "--help").await();
    assertThat(broken.exitCode()).isEqualTo(1);
    assertThat(broken.out()).isEmpty();
    assertThat(broken.err()).contains("Main.java", "the build failed");

    Files.writeString(main, source.replace("Usage:", "Changed:"));
    assertThat(terminal.start(launcher, "--help").await().succeeded().out()).startsWith("Changed:");
  }
}
