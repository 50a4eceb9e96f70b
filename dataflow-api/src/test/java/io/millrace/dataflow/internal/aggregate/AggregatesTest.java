package io.millrace.dataflow.internal.aggregate;

import static io.millrace.dataflow.Aggregates.all;
import static io.millrace.dataflow.Aggregates.approxDistinct;
import static io.millrace.dataflow.Aggregates.count;
import static io.millrace.dataflow.Aggregates.countIf;
import static io.millrace.dataflow.Aggregates.into;
import static io.millrace.dataflow.Aggregates.max;
import static io.millrace.dataflow.Aggregates.maxDouble;
import static io.millrace.dataflow.Aggregates.maxLong;
import static io.millrace.dataflow.Aggregates.mean;
import static io.millrace.dataflow.Aggregates.meanDecimal;
import static io.millrace.dataflow.Aggregates.min;
import static io.millrace.dataflow.Aggregates.minDouble;
import static io.millrace.dataflow.Aggregates.minLong;
import static io.millrace.dataflow.Aggregates.reducing;
import static io.millrace.dataflow.Aggregates.sumDecimal;
import static io.millrace.dataflow.Aggregates.sumDouble;
import static io.millrace.dataflow.Aggregates.sumLong;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.dataflow.Aggregate;
import io.millrace.dataflow.Aggregates;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.Pair;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** What each aggregate gives. No call here has a type hint, which is part of the test. */
public class AggregatesTest {
  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  private record Sale(String item, Long cents, Integer units, BigDecimal tax) {}

  private record Totals(long sales, long cents) {}

  private record Summary(
      long sales, long cents, Double units, Long least, String last, BigDecimal tax, long items) {}

  private record Range(long sales, long least) {}

  private static final Aggregate<Sale, Summary> SUMMARY =
      into(
          Summary.class,
          count(),
          sumLong(Sale::cents),
          mean(Sale::units),
          minLong(Sale::cents),
          max(sale -> sale.item()),
          meanDecimal(Sale::tax),
          approxDistinct(Sale::item));

  private static final List<Sale> SALES =
      Arrays.asList(
          new Sale("pear", 30L, 1, new BigDecimal("0.10")),
          null,
          new Sale(null, null, null, null),
          new Sale("apple", 12L, 4, new BigDecimal("0.3")));

  @Test
  public void skipsNullElementsAndNullComponents() throws Exception {
    assertThat(total(SUMMARY, SALES))
        .isEqualTo(new Summary(4, 42, 2.5, 12L, "pear", new BigDecimal("0.20"), 2));
    assertThat(total(SUMMARY, SALES.subList(1, 3)))
        .isEqualTo(new Summary(2, 0, null, null, null, null, 0));
    assertThat(total(countIf(sale -> sale == null), SALES)).isEqualTo(1);
  }

  @Test
  public void aLambdaThatUnboxesNullIsToldWhatToDo() {
    assertThatThrownBy(() -> total(sumLong(sale -> 2 * sale.cents()), SALES))
        .isInstanceOf(DataflowException.class)
        .hasMessageContaining("reference to their accessor")
        .hasCauseInstanceOf(NullPointerException.class);
  }

  @Test
  public void overNothingCountsAndSumsAreZeroAndTheRestNull() {
    assertThat(Aggregation.ofNothing(SUMMARY))
        .isEqualTo(new Summary(0, 0, null, null, null, null, 0));
    assertThat(Aggregation.ofNothing(sumDouble(Sale::cents))).isEqualTo(0.0);
    assertThat(Aggregation.ofNothing(sumDecimal(Sale::tax))).isEqualTo(BigDecimal.ZERO);
    assertThat(Aggregation.ofNothing(reducing(Long::sum))).isNull();
    assertThat(Aggregation.ofNothing(Aggregates.of(() -> "zero", String::concat, String::concat)))
        .isEqualTo("zero");
  }

  @Test
  public void combinesAndFinishesResults() throws Exception {
    assertThat(total(all(count(), sumLong(Sale::cents), Totals::new), SALES))
        .isEqualTo(new Totals(4, 42));
    var euros = total(sumLong(Sale::cents).andThen(cents -> cents / 100.0), SALES);
    assertThat(euros).isEqualTo(0.42);
    String three =
        total(
            all(count(), min(Sale::item), maxLong(Sale::cents), (a, b, c) -> a + b.trim() + c),
            SALES);
    assertThat(three).isEqualTo("4apple30");
    Object four =
        total(
            all(count(), min(sale -> sale.item()), max(Sale::units), mean(Sale::cents), List::of),
            SALES);
    assertThat(four).isEqualTo(List.of(4L, "apple", 4, 21.0));
  }

  @Test
  public void aRecordThatDoesNotMatchIsRefusedAtOnce() {
    assertThatThrownBy(() -> into(Totals.class, count()))
        .isInstanceOf(DataflowException.class)
        .hasMessageContaining("Totals has 2 components");
    assertThatThrownBy(() -> into(Totals.class, count(), mean(Sale::cents)))
        .isInstanceOf(DataflowException.class)
        .hasMessageContaining("Totals.cents is declared as long, but its aggregate gives double");
  }

  @Test
  public void aResultThatDoesNotSuitItsComponentIsNamed() {
    List<Sale> unpriced = SALES.subList(1, 3);
    assertThatThrownBy(() -> total(into(Range.class, count(), min(Sale::item)), SALES))
        .hasMessageContaining("Range.least is declared as long, but its aggregate gives String");
    assertThatThrownBy(() -> total(into(Range.class, count(), minLong(Sale::cents)), unpriced))
        .hasMessageContaining("declare it as Long");
    assertThatThrownBy(() -> total(all(count(), minLong(Sale::cents), Range::new), unpriced))
        .isInstanceOf(DataflowException.class)
        .hasMessageContaining("[2, null]");
  }

  @Test
  public void aSumOfLongsFailsOnlyIfItsTotalDoesNotFit() throws Exception {
    Random random = new Random(1);
    for (long total : new long[] {Long.MAX_VALUE, Long.MIN_VALUE}) {
      List<Long> terms = new ArrayList<>(List.of(total));
      random.longs(700).forEach(term -> Collections.addAll(terms, term, -term));
      Collections.shuffle(terms, random);
      assertThat(total(sumLong(n -> n), terms)).isEqualTo(total);
      terms.add(random.nextInt(terms.size()), (long) Long.signum(total));
      BigInteger tooLarge = BigInteger.valueOf(total).add(BigInteger.valueOf(Long.signum(total)));
      assertThatThrownBy(() -> total(sumLong(n -> n), terms))
          .isInstanceOf(DataflowException.class)
          .hasMessageContaining("The sum " + tooLarge + " overflows");
    }
  }

  @Test
  public void decimalSumsAreExactAtAnySizeAndScale() throws Exception {
    Random random = new Random(2);
    for (int round = 0; round < 40; round++) {
      int bits = List.of(8, 40, 59, 63, 130).get(round % 5);
      int scales = List.of(1, 3, 12, 45).get(round % 4);
      List<BigDecimal> terms = new ArrayList<>();
      for (int i = 0; i < 600; i++) {
        BigInteger digits = new BigInteger(bits, random);
        int scale = 2 + random.nextInt(scales) - scales / 3;
        terms.add(new BigDecimal(random.nextInt(4) == 0 ? digits.negate() : digits, scale));
      }
      BigDecimal sum = terms.stream().reduce(BigDecimal.ZERO, BigDecimal::add);
      Pair<BigDecimal, BigDecimal> results =
          total(all(sumDecimal(n -> n), meanDecimal(n -> n), Pair::new), terms);
      assertThat(results)
          .isEqualTo(new Pair<>(sum, sum.divide(new BigDecimal(600), MathContext.DECIMAL128)));
    }
  }

  @Test
  public void extremesFollowKeyOrderAndGiveTheFirstOfEqualsAsItWas() throws Exception {
    List<Double> doubles = List.of(-1.5, Double.NaN, Double.NEGATIVE_INFINITY, -7.0, 3.0);
    assertThat(total(minDouble(n -> n), doubles)).isEqualTo(Double.NEGATIVE_INFINITY);
    assertThat(total(maxDouble(n -> n), doubles)).isNaN();
    assertThat(total(maxDouble(n -> n), List.of(-3.0, -2.0, -8.0))).isEqualTo(-2.0);
    assertThat(total(maxLong(n -> n), List.of(Long.MIN_VALUE))).isEqualTo(Long.MIN_VALUE);
    List<BigDecimal> decimals = new ArrayList<>(Collections.nCopies(600, new BigDecimal("1.5")));
    decimals.addAll(0, List.of(BigDecimal.TEN, new BigDecimal("1.500")));
    BigDecimal least = total(min(n -> n), decimals);
    assertThat(least).hasToString("1.500");
    String greatest = total(max(text -> text), List.of("\uffff", "\ud83d\ude00", "z"));
    assertThat(greatest).isEqualTo("\ud83d\ude00");
  }

  @Test
  public void distinctCountsAreExactWhenFewAndCloseWhenMany() throws Exception {
    for (int count : new int[] {1, 300, 1024, 1025, 4000, 20_000, 60_000}) {
      List<Long> values = LongStream.range(0, 3L * count / 2).map(n -> n % count).boxed().toList();
      long estimate = total(approxDistinct(n -> n), values);
      assertThat(Math.abs(estimate - count)).isLessThanOrEqualTo(count <= 1024 ? 0 : count / 30);
    }
  }

  private <T, R> R total(Aggregate<? super T, R> aggregate, List<T> values) throws Exception {
    return Routes.total(folder.getRoot().toPath(), aggregate, values);
  }
}
