/** The benchmark's job jar: ordinary Hadoop programs, which know nothing of Millrace. */
package io.millrace.benchmarks.jobs;
