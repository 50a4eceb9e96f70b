package io.millrace.dataflow.internal.join;

import io.millrace.core.page.RecordCursor;
import io.millrace.dataflow.internal.group.Copies;
import io.millrace.dataflow.internal.group.KeyGroups;
import io.millrace.dataflow.internal.group.KeyMerge;
import io.millrace.dataflow.internal.group.ValueBuffer;
import io.millrace.dataflow.internal.group.ValueReader;
import io.millrace.dataflow.internal.step.Receiver;
import io.millrace.dataflow.internal.step.StepContext;

/** Joins sorted rows. For each key it buffers those of the side, and streams those of the input. */
final class MergeJoin extends KeyMerge {
  private final JoinRule rule;
  private final ValueBuffer sideValues;
  private final Copies inputValue;
  private final Receiver next;

  MergeJoin(JoinRule rule, StepContext context, Receiver next) {
    super(context);
    this.rule = rule;
    this.next = next;
    sideValues = new ValueBuffer(context, bufferMemory(context));
    inputValue = Copies.ofValues(context.newCodec());
  }

  @Override
  protected void visitInputOnly(KeyGroups input) throws Exception {
    if (rule.keepsUnmatchedInput) {
      emitInput(input);
    }
  }

  @Override
  protected void visitSideOnly(KeyGroups side) throws Exception {
    if (rule.keepsUnmatchedSide) {
      emitSide(side);
    }
  }

  @Override
  protected void visitBoth(KeyGroups input, KeyGroups side) throws Exception {
    if (rule.pairs) {
      emitPairs(input, side);
    } else if (rule.keepsMatchedInput) {
      emitInput(input);
    } else if (rule.keepsMatchedSide) {
      emitSide(side);
    }
  }

  @Override
  protected void clearBuffers() {
    sideValues.clear();
  }

  private void emitInput(KeyGroups input) throws Exception {
    while (input.hasValue()) {
      next.accept(input.key(), rule.resultOfInput(input.readValue()));
    }
  }

  private void emitSide(KeyGroups side) throws Exception {
    while (side.hasValue()) {
      next.accept(side.key(), rule.resultOfSide(side.readValue()));
    }
  }

  private void emitPairs(KeyGroups input, KeyGroups side) throws Exception {
    sideValues.fill(side);
    while (input.hasValue()) {
      RecordCursor row = input.takeRecord();
      inputValue.point(row.bytes(), row.valueOffset(), row.valueLength());
      for (ValueReader partners = sideValues.read(); partners.hasValue(); ) {
        next.accept(input.key(), rule.resultOfPair(inputValue.get(), partners.readValue()));
      }
    }
  }
}
