package io.millrace.dataflow.internal.step;

/** A step that holds records. */
public interface MemoryStep extends Step {
  @Override
  default boolean usesMemory() {
    return true;
  }
}
