package io.millrace.cluster.control;

import io.millrace.core.tracker.Worker;
import org.jspecify.annotations.Nullable;

/**
 * A tasktracker that asks to join.
 *
 * @param slotMemory the bytes that each of its attempts may use
 * @param formerId the id under which it last tried or served, and which it has given up
 */
public record Applicant(Worker worker, long slotMemory, @Nullable String formerId) {}
