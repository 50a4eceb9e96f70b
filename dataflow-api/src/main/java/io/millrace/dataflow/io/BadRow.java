package io.millrace.dataflow.io;

import org.jspecify.annotations.Nullable;

/**
 * A row that does not parse.
 *
 * @param place such as {@code line 12}, or {@code byte 4096} where lines have not been counted
 * @param column null if no single column is at fault
 * @param value the text of that column
 * @param row the whole row, as far as it can be shown
 */
public record BadRow(
    String file,
    String place,
    @Nullable String column,
    @Nullable String value,
    String reason,
    String row) {}
