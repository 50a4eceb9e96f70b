package io.millrace.dataflow.internal.csv;

import io.millrace.dataflow.internal.text.Spelling;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The options of a CSV format.
 *
 * @param separator null to find it for each file
 * @param columns the names of the columns of a file without header, if the user gave them
 * @param guardsFormulas whether {@link TextMark} is added and removed
 */
public record Dialect(
    @Nullable Character separator,
    boolean quotes,
    boolean header,
    @Nullable List<String> columns,
    int skipLines,
    String charset,
    @Nullable String nullText,
    boolean trimsSpaces,
    boolean guardsFormulas,
    Spelling spelling)
    implements Serializable {}
