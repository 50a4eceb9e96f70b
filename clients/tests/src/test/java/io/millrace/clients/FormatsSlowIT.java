package io.millrace.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.clients.avro.AvroVisits;
import io.millrace.clients.avro.ReflectVisits;
import io.millrace.clients.parquet.ParquetVisits;
import java.nio.file.Path;
import java.util.List;
import org.junit.Test;

public class FormatsSlowIT extends Comparison {
  private static final String ARGUMENTS = "-Dmapreduce.job.reduces=2 in OUT";

  @Test
  public void genericAvroRecordsAreWrittenReadAndShuffled() throws Exception {
    assertStoresAndSums(Client.job("jobs-avro.jar", AvroVisits.class));
  }

  @Test
  public void parquetIsWrittenAndReadWithAProjection() throws Exception {
    assertStoresAndSums(Client.job("jobs-parquet.jar", ParquetVisits.class));
  }

  @Test
  public void reflectedAvroKeysAreCombinedAndShuffled() throws Exception {
    Client client = Client.job("jobs-avro.jar", ReflectVisits.class);

    var parts = agreed(Runner.ON_MILLRACE, client, ARGUMENTS, (run, out) -> Outputs.parts(out));

    assertThat(parts.values())
        .hasSize(2)
        .allSatisfy(part -> assertThat(part.get(0)).contains("\"section\": \"/item/"));
  }

  private void assertStoresAndSums(Client client) throws Exception {
    var storedAndSums =
        agreed(
            Runner.ON_MILLRACE,
            client,
            ARGUMENTS,
            (run, out) -> List.of(Outputs.parts(Path.of(out + "-1")), Outputs.parts(out)));

    assertThat(storedAndSums.get(0).values().stream().mapToInt(List::size).sum()).isEqualTo(VISITS);
    assertThat(storedAndSums.get(1).values()).hasSize(2).noneMatch(List::isEmpty);
  }
}
