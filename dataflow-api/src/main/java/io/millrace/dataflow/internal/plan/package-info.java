/**
 * Turns operators into stages, in the driver, while the job runs. Operators pile up in a {@code
 * Pending} until one needs its input rearranged; then the pile is launched, and the sizes that it
 * really produced decide what comes next.
 */
package io.millrace.dataflow.internal.plan;
