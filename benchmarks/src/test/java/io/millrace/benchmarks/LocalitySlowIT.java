package io.millrace.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.benchmarks.workload.Catalog;
import io.millrace.benchmarks.workload.Workload;
import java.nio.file.Path;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class LocalitySlowIT {
  private static final Path CHECKOUT = Path.of(System.getProperty("checkout")).normalize();

  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  @Test(timeout = 180_000)
  public void mapsRunWhereTheirBlocksAreUnlessPlacementIsOff() throws Exception {
    Workload workload = new Catalog(CHECKOUT.resolve("benchmarks/target"), 0.01).manyMaps();
    Path input = workload.input().prepare(folder.newFolder().toPath(), 1);

    Locality.Outcome outcome =
        new Locality(CHECKOUT, workload, folder.newFolder().toPath()).measure(input);

    Locality.Run placed = outcome.placed();
    Locality.Run unplaced = outcome.unplaced();
    assertThat(placed.maps()).isGreaterThanOrEqualTo(60);
    assertThat(100.0 * placed.localMaps() / placed.maps()).isGreaterThanOrEqualTo(95);
    assertThat(100.0 * unplaced.localMaps() / unplaced.maps()).isLessThan(70);
    assertThat(placed.networkBytes()).isPositive().isLessThan(unplaced.networkBytes());
  }
}
