package io.millrace.dataflow.internal.run;

import io.millrace.dataflow.internal.step.Step;
import io.millrace.dataflow.io.Source;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What all tasks of a stage do.
 *
 * @param source null if the stage reads what another has stored
 * @param badRows null if a row that does not parse fails the job
 * @param output the index of the output that {@code routing} divides, if there is one
 * @param typeNames the classes that stored values may have
 */
public record StagePlan(
    @Nullable Source<?> source,
    @Nullable BadRows badRows,
    List<Step> steps,
    @Nullable Routing routing,
    int output,
    List<String> typeNames)
    implements Serializable {}
