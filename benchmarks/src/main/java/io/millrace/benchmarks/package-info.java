/** The race: engines run workloads in turn, each in its own process, and must agree. */
package io.millrace.benchmarks;
