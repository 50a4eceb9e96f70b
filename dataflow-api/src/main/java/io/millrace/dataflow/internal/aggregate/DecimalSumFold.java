package io.millrace.dataflow.internal.aggregate;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.bytes.ByteSource;
import io.millrace.dataflow.Aggregate;
import io.millrace.dataflow.function.MapFunction;
import io.millrace.dataflow.internal.Erased;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import org.apache.hadoop.io.WritableUtils;
import org.jspecify.annotations.Nullable;

/**
 * Sums decimals exactly, and for a mean also counts them. The sum is a scaled long, plus an object
 * that takes the terms too long for that and is given the long's content before it would overflow.
 */
public final class DecimalSumFold extends Fold {
  private static final int LONG_DIGITS = 18;
  private static final long[] POWERS_OF_TEN = powersOfTen();

  /** In place of a scale, for a row that has no term, and one whose term is an object. */
  private static final int NO_TERM = -1;

  private static final int LARGE_TERM = -2;

  private final Workspace workspace;
  private final MapFunction<Object, @Nullable BigDecimal> number;
  private final LongCell unscaled;
  private final LongCell scale;
  private final ObjectCell<BigDecimal> excess;
  private final @Nullable LongCell count;
  private final ValueForm form;
  private final long[] terms = new long[Rows.CAPACITY];
  private final int[] termScales = new int[Rows.CAPACITY];
  private final BigDecimal[] largeTerms = new BigDecimal[Rows.CAPACITY];

  private DecimalSumFold(Workspace workspace, MapFunction<?, BigDecimal> number, boolean mean) {
    this.workspace = workspace;
    this.number = Erased.cast(number);
    unscaled = new LongCell(workspace);
    scale = new LongCell(workspace);
    count = mean ? new LongCell(workspace) : null;
    excess = new ObjectCell<>(workspace);
    form = new ValueForm(workspace.newCodec());
  }

  public static <T> Aggregate<T, BigDecimal> sum(MapFunction<? super T, BigDecimal> number) {
    return new Recipe<>(
        BigDecimal.class, workspace -> new DecimalSumFold(workspace, number, false));
  }

  public static <T> Aggregate<T, BigDecimal> mean(MapFunction<? super T, BigDecimal> number) {
    return new Recipe<>(BigDecimal.class, workspace -> new DecimalSumFold(workspace, number, true));
  }

  @Override
  void take(@Nullable Object element, int row) throws Exception {
    BigDecimal term = element == null ? null : number.apply(element);
    if (term == null) {
      termScales[row] = NO_TERM;
    } else if (term.scale() >= 0 && term.precision() <= LONG_DIGITS) {
      // The compiler removes this object, which it cannot do for unscaledValue().
      terms[row] = term.scaleByPowerOfTen(term.scale()).longValue();
      termScales[row] = term.scale();
    } else {
      largeTerms[row] = term;
      termScales[row] = LARGE_TERM;
      workspace.batchBytes += HeapValues.sizeOf(term);
    }
  }

  @Override
  void add(Rows rows) {
    for (int row = 0; row < rows.count; row++) {
      int termScale = termScales[row];
      if (termScale == NO_TERM) {
        continue;
      }
      byte[] page = rows.page(row);
      int record = rows.record(row);
      if (termScale == LARGE_TERM) {
        addExcess(page, record, largeTerms[row]);
      } else {
        addTerm(page, record, terms[row], termScale);
      }
      if (count != null) {
        count.add(page, record, 1);
      }
    }
  }

  @Override
  void write(byte[] page, int record, ByteSink out) throws IOException {
    unscaled.write(page, record, out);
    scale.write(page, record, out);
    out.writeBoolean(excess.isSet(page, record));
    if (excess.isSet(page, record)) {
      form.write(excess.get(page, record), out);
    }
    if (count != null) {
      count.write(page, record, out);
    }
  }

  @Override
  void merge(byte[] page, int record, ByteSource in) throws IOException {
    addTerm(page, record, WritableUtils.readVLong(in), WritableUtils.readVInt(in));
    if (in.readBoolean()) {
      addExcess(page, record, Erased.cast(form.read(in)));
    }
    if (count != null) {
      count.merge(page, record, in);
    }
  }

  @Override
  @Nullable Object result(byte[] page, int record, @Nullable Object key) {
    BigDecimal sum = scaledPart(page, record);
    if (excess.isSet(page, record)) {
      sum = sum.add(excess.get(page, record));
    }
    if (count == null) {
      return sum;
    }
    long divisor = count.get(page, record);
    return divisor == 0 ? null : sum.divide(BigDecimal.valueOf(divisor), MathContext.DECIMAL128);
  }

  private void addTerm(byte[] page, int record, long term, int termScale) {
    if (termScale == scale.get(page, record)
        && !LongSumFold.overflows(unscaled.get(page, record), term)) {
      unscaled.add(page, record, term);
    } else {
      alignAndAdd(page, record, term, termScale);
    }
  }

  private void alignAndAdd(byte[] page, int record, long term, int termScale) {
    long sum = unscaled.get(page, record);
    int sumScale = (int) scale.get(page, record);
    int common = Math.max(sumScale, termScale);
    if (canShift(sum, common - sumScale) && canShift(term, common - termScale)) {
      long alignedSum = sum * POWERS_OF_TEN[common - sumScale];
      long alignedTerm = term * POWERS_OF_TEN[common - termScale];
      if (!LongSumFold.overflows(alignedSum, alignedTerm)) {
        unscaled.set(page, record, alignedSum + alignedTerm);
        scale.set(page, record, common);
        return;
      }
    }
    addExcess(page, record, scaledPart(page, record));
    unscaled.set(page, record, term);
    scale.set(page, record, termScale);
  }

  private void addExcess(byte[] page, int record, BigDecimal term) {
    BigDecimal sum = excess.isSet(page, record) ? excess.get(page, record).add(term) : term;
    excess.set(page, record, sum);
    excess.setSize(page, record, HeapValues.sizeOf(sum));
  }

  private BigDecimal scaledPart(byte[] page, int record) {
    return BigDecimal.valueOf(unscaled.get(page, record), (int) scale.get(page, record));
  }

  private static boolean canShift(long value, int digits) {
    return digits <= LONG_DIGITS
        && Math.multiplyHigh(value, POWERS_OF_TEN[digits]) == (value * POWERS_OF_TEN[digits]) >> 63;
  }

  private static long[] powersOfTen() {
    long[] powers = new long[LONG_DIGITS + 1];
    powers[0] = 1;
    for (int digits = 1; digits < powers.length; digits++) {
      powers[digits] = 10 * powers[digits - 1];
    }
    return powers;
  }
}
