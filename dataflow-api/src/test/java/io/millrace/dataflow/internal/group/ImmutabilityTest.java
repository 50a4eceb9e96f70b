package io.millrace.dataflow.internal.group;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;
import org.junit.Test;

public class ImmutabilityTest {
  private record Flat(long id, String name, LocalDate date, DayOfWeek day) {}

  private record Box<T>(T content) {}

  private record Nested(Flat flat) {}

  private record Dates(List<LocalDate> dates) {}

  private record Chain(@Nullable Chain next, StringBuilder text) {}

  private static final Flat FLAT = new Flat(1, "", LocalDate.EPOCH, DayOfWeek.MONDAY);

  private final Immutability immutability = new Immutability();

  @Test
  public void valuesAndRecordsOfThemCanBeShared() {
    assertThat(List.of(1L, "text", FLAT, new Nested(FLAT))).allMatch(immutability::holdsFor);
  }

  @Test
  public void whateverMayHoldSomethingMutableCannot() {
    assertThat(
            List.of(
                new long[0],
                new LocalDate[0],
                new Text(),
                new ArrayList<>(),
                new Box<>(1),
                new Dates(List.of()),
                new Chain(null, new StringBuilder())))
        .noneMatch(immutability::holdsFor);
  }
}
