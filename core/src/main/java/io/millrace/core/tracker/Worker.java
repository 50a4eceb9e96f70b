package io.millrace.core.tracker;

import org.jspecify.annotations.Nullable;

/**
 * A tasktracker as others know it.
 *
 * @param id never used again by another tasktracker, or by this one after a restart
 * @param pageAddress where other processes fetch its pages; empty if it serves none
 * @param dedicatedJob the only job it serves, or null if it serves all that need no process
 */
public record Worker(
    String id,
    String host,
    String rack,
    int slots,
    String pageAddress,
    @Nullable String dedicatedJob) {}
