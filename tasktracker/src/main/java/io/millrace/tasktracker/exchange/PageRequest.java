package io.millrace.tasktracker.exchange;

import io.millrace.core.tracker.AttemptId;

/** Names the pages that one attempt wrote for one partition of a pipelined edge. */
public record PageRequest(int edge, AttemptId producer, int partition) {}
