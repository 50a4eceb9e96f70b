/**
 * Turns users' values into bytes and back, with no type hints and no registration.
 *
 * <p>A value starts with a {@code Tag} that tells its class, and marks its own end. The plain and
 * the canonical form are the same bytes for strings, integers, times and enums. They differ where
 * equal keys are not identical values, and where order would cost speed, as in arrays of numbers.
 * No bytes outlive their job, so they carry no version.
 */
package io.millrace.dataflow.internal.codec;
