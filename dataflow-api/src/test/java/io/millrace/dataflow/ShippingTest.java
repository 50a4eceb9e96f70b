package io.millrace.dataflow;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.Serializable;
import java.net.URI;
import java.util.List;
import org.junit.Rule;
import org.junit.Test;

/** What cannot reach a task, or cross an edge, fails at the line that asks for it. */
public class ShippingTest {
  record Page(String title, URI address) {}

  static final class Client implements Serializable {
    private static final long serialVersionUID = 1;
    final Object connection = new Object();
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
}
