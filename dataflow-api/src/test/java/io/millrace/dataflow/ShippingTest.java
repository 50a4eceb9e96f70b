package io.millrace.dataflow;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.dataflow.function.MapFunction;
import io.millrace.dataflow.internal.Erased;
import java.io.Serializable;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.sql.Date;
import java.sql.Timestamp;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.junit.Rule;
import org.junit.Test;

/** What cannot reach a task, or cross an edge, fails at the line that asks for it. */
public class ShippingTest {
  record Page(String title, URI address) {}

  static final class Client implements Serializable {
    private static final long serialVersionUID = 1;
    final Object connection = new Object();
  }

  static final class Omitted {
    static int twice(int number) {
      return 2 * number;
    }
  }

  /** Loaded from a class path that lacks {@link Omitted}. */
  public static final class Incomplete implements MapFunction<Integer, Integer> {
    private static final long serialVersionUID = 1;

    @Override
    public Integer apply(Integer number) {
      return Omitted.twice(number);
    }
  }

  @Rule public final Flows flows = new Flows();

  @Test
  public void aCapturedObjectIsNamed() {
    Thread thread = Thread.currentThread();

    assertThatThrownBy(() -> flows.open().of(1).map(n -> thread.getName()))
        .isInstanceOf(DataflowException.class)
        .hasMessageContainingAll("map at ShippingTest.java:", "captures a java.lang.Thread");
  }

  @Test
  public void theFieldThatHoldsItIsNamed() {
    Client client = new Client();

    assertThatThrownBy(() -> flows.open().of(1).filter(n -> client.connection != null))
        .hasMessageContainingAll("filter at", "field connection of", "Client");
  }

  @Test
  public void aClassThatTheJarLacksIsNamedWithItsOperator() throws Exception {
    URL[] classes = {getClass().getProtectionDomain().getCodeSource().getLocation()};
    try (URLClassLoader jar =
        new URLClassLoader(classes, getClass().getClassLoader()) {
          @Override
          protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.equals(Omitted.class.getName())) {
              throw new ClassNotFoundException(name);
            }
            Class<?> own = findLoadedClass(name);
            return own == null && name.equals(Incomplete.class.getName())
                ? findClass(name)
                : super.loadClass(name, resolve);
          }
        }) {
      Configuration conf = flows.open().configuration();
      conf.setClassLoader(jar);
      MapFunction<Integer, Integer> function =
          Erased.cast(jar.loadClass(Incomplete.class.getName()).getConstructor().newInstance());

      try (Dataflow flow = Dataflow.create(conf)) {
        assertThatThrownBy(() -> flow.of(1).map(function).count())
            .hasMessageContainingAll(
                "cannot find the class " + Omitted.class.getName(), "map at ShippingTest.java:");
      }
    }
  }

  @Test
  public void aCapturedThisIsExplained() {
    assertThatThrownBy(() -> flows.open().of(1).sort(Order.by(n -> flows.path("x"))))
        .hasMessageContainingAll("sort at", "enclosing io.millrace.dataflow.ShippingTest");
  }

  @Test
  public void aDeclaredTypeThatCannotBeStoredFailsBeforeAnythingRuns() {
    Dataset<Page> pages = flows.open().of("a").map(title -> new Page(title, URI.create(title)));

    assertThatThrownBy(pages::distinct)
        .hasMessageContainingAll("distinct at", "map at ShippingTest.java:", "address", "URI");
  }

  @Test
  public void aTypeThatOnlyShowsAtRunTimeFailsWithoutRetries() {
    Dataset<URI> addresses = flows.open().of("a").flatMap(text -> List.of(URI.create(text)));

    assertThatThrownBy(addresses::collect)
        .hasMessageContainingAll("flatMap at ShippingTest.java:", "java.net.URI", "tried once");
  }

  @Test
  public void aCapturedRecordOrDatasetGetsAdviceOfItsOwn() {
    Page page = new Page("a", URI.create("a"));
    Dataset<Integer> numbers = flows.open().of(1);

    assertThatThrownBy(() -> numbers.map(n -> page.title()))
        .hasMessageContaining("implements Serializable");
    assertThatThrownBy(() -> numbers.map(n -> numbers.count()))
        .hasMessageContaining("use mapWith or a join");
  }

  @Test
  public void commonClassesThatCannotBeStoredArePointedToTheirSubstitutes() {
    Dataset<Integer> numbers = flows.open().of(1);

    assertThatThrownBy(() -> numbers.map(n -> new Timestamp(n)).collect())
        .hasMessageContaining("use an Instant");
    assertThatThrownBy(() -> numbers.map(n -> new Date(n)).collect())
        .hasMessageContaining("use a LocalDate");
    assertThatThrownBy(() -> numbers.map(n -> Map.entry(n, n)).collect())
        .hasMessageContaining("use a Pair");
    assertThatThrownBy(() -> numbers.keyBy(n -> n).mapGroups((key, all) -> all).collect())
        .hasMessageContaining("copy its elements into a list");
  }
}
