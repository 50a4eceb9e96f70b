package io.millrace.dataflow.internal.text;

import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** The parts that the text of a date or time really has. */
record Moment(@Nullable LocalDate date, @Nullable LocalTime time, @Nullable ZoneId zone) {}
