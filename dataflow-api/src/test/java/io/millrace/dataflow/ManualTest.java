package io.millrace.dataflow;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.Rule;
import org.junit.Test;

/** Compiles and runs the Java of the manual, as source files that a plain {@code java} starts. */
public class ManualTest {
  @Rule public final Flows flows = new Flows();

  private static List<String> snippets(String page) throws IOException {
    return Pattern.compile("```java\n(.*?)```", Pattern.DOTALL)
        .matcher(Files.readString(Path.of("../docs", page)))
        .results()
        .map(match -> match.group(1))
        .toList();
  }

  private String run(String source, String... arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-Dmillrace.home=home"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.add(flows.file("Program.java", List.of(source)));
    command.addAll(List.of(arguments));
    Path output = Path.of(flows.path("output"));
    int exit =
        new ProcessBuilder(command)
            .directory(flows.getRoot())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start()
            .waitFor();
    assertThat(exit).as(Files.readString(output)).isZero();
    return Files.readString(output);
  }

  @Test
  public void theFirstProgramCountsWords() throws Exception {
    flows.file("text", List.of("a b a"));

    run(snippets("dataflow.md").get(0), "-Dmillrace.mode=materialized", "text", "counts");

    assertThat(flows.lines("counts")).containsExactlyInAnyOrder("a\t2", "b\t1");
  }

  @Test
  public void theOtherSnippetsAreOneProgram() throws Exception {
    flows.file(
        "sales.csv",
        List.of("Shop,Day,Customer,Amount", "north,2024-03-01,1,12.50", "south,2023-12-31,1,3"));
    flows.file("closed-shops.txt", List.of("west"));
    List<String> snippets = new ArrayList<>(snippets("dataflow.md"));
    snippets.remove(0);
    snippets.addAll(snippets("dataflow-formats.md"));
    StringBuilder imports = new StringBuilder();
    StringBuilder body = new StringBuilder();
    for (String line : String.join("", snippets).lines().toList()) {
      (line.startsWith("import ") ? imports : body).append(line).append('\n');
    }

    String printed =
        run(
            imports
                + "public class Program { public static void main(String[] args) {"
                + " try (Dataflow flow = Dataflow.create()) {\n"
                + body
                + "}}}");

    assertThat(printed).contains("north  2024-03-01  1         12.50", "[0]", "2 read, 0 rejected");
    assertThat(printed)
        .contains("[Pair[key=be, value=2], Pair[key=to, value=2]]", "[3, 15.50]", "[Harbour Inn]");
    assertThat(flows.lines("report")).contains("Corner Cafe,2", "Harbour Inn,0");
    assertThat(flows.lines("regions")).containsExactly("N");
    assertThat(flows.parts("tokens")).hasSize(2);
  }
}
