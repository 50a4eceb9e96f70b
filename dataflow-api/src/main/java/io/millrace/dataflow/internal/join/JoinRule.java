package io.millrace.dataflow.internal.join;

import io.millrace.dataflow.function.PairFunction;
import io.millrace.dataflow.internal.Erased;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A kind of join put in terms of input and side: which rows give a result, and what it is. */
final class JoinRule implements Serializable {
  private static final long serialVersionUID = 1;

  /** Whether matching rows are paired. If not, each row that is kept is its own result. */
  final boolean pairs;

  final boolean keepsUnmatchedInput;
  final boolean keepsUnmatchedSide;

  /** Whether a matched row of the input gives one result alone. */
  final boolean keepsMatchedInput;

  final boolean keepsMatchedSide;

  private final boolean sideIsLeft;
  private final PairFunction<Object, Object, Object> joiner;

  JoinRule(JoinKind kind, boolean sideIsLeft, PairFunction<?, ?, ?> joiner) {
    this.sideIsLeft = sideIsLeft;
    this.joiner = Erased.cast(joiner);
    boolean unmatchedLeft = kind == JoinKind.LEFT || kind == JoinKind.FULL || kind == JoinKind.ANTI;
    boolean unmatchedRight = kind == JoinKind.RIGHT || kind == JoinKind.FULL;
    pairs = kind != JoinKind.SEMI && kind != JoinKind.ANTI;
    keepsUnmatchedInput = sideIsLeft ? unmatchedRight : unmatchedLeft;
    keepsUnmatchedSide = sideIsLeft ? unmatchedLeft : unmatchedRight;
    keepsMatchedInput = kind == JoinKind.SEMI && !sideIsLeft;
    keepsMatchedSide = kind == JoinKind.SEMI && sideIsLeft;
  }

  /** Whether a row of the side may give a result that depends on all of the input. */
  boolean keepsSideAlone() {
    return keepsUnmatchedSide || keepsMatchedSide;
  }

  boolean needsInputValues() {
    return pairs || !sideIsLeft;
  }

  boolean needsSideValues() {
    return pairs || sideIsLeft;
  }

  @Nullable Object resultOfPair(@Nullable Object input, @Nullable Object side) throws Exception {
    return joiner.apply(
        Erased.cast(sideIsLeft ? side : input), Erased.cast(sideIsLeft ? input : side));
  }

  @Nullable Object resultOfInput(@Nullable Object input) throws Exception {
    return pairs ? resultOfPair(input, null) : input;
  }

  @Nullable Object resultOfSide(@Nullable Object side) throws Exception {
    return pairs ? resultOfPair(null, side) : side;
  }
}
