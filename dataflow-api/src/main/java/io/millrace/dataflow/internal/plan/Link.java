package io.millrace.dataflow.internal.plan;

import io.millrace.dataflow.internal.step.Step;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A step of a chain.
 *
 * @param label its name and place, for plans and messages
 */
public record Link(Step step, String label, @Nullable Side side) {
  public Link(Step step, Object label) {
    this(step, label.toString(), null);
  }

  /**
   * A step's second input.
   *
   * @param hashPartitions those of the chain, which the side's match; 0 if it is broadcast
   * @param edge its kind and the reason for it
   */
  public record Side(Stored stored, int hashPartitions, String edge) {
    public Part partFor(Part part) throws IOException {
      int ratio = stored.parts().size() / Math.max(1, hashPartitions);
      return hashPartitions == 0
          ? stored.whole()
          : Part.merge(
              part.number(),
              stored.parts().subList(part.number() * ratio, (part.number() + 1) * ratio));
    }
  }
}
