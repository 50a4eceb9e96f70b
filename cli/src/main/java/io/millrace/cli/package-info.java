/** The commands of {@code bin/millrace}. The script chooses the JVM's flags and class path. */
package io.millrace.cli;
