package io.millrace.dataflow.internal.run;

import io.millrace.dataflow.internal.io.Writing;
import io.millrace.dataflow.io.BadRow;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Says that rows which do not parse are set aside.
 *
 * @param writing null where they are only skipped, because another stage writes them
 */
public record BadRows(@Nullable Writing<BadRow> writing) implements Serializable {}
