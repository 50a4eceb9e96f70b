package io.millrace.dataflow.internal.files;

import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A file as it was when it was listed.
 *
 * @param uri qualified and escaped, for {@code new Path(URI.create(uri))}
 * @param name the path as messages show it
 * @param partitionValues from the {@code key=value} folders above it, unescaped
 */
public record InputFile(
    String uri,
    String name,
    long length,
    long modified,
    Map<String, @Nullable String> partitionValues)
    implements Serializable {}
