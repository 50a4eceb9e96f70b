/** What is raced: a seeded input, a program, and a way to tell whether two outputs agree. */
package io.millrace.benchmarks.workload;
