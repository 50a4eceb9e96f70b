/**
 * Lets Hadoop tasks, which expect a JVM each, run as threads of one. {@link
 * io.millrace.tasktracker.isolation.SlotLoader} gives every attempt untouched statics, and {@code
 * ProcessNeeds} finds the jobs for which that is not enough.
 *
 * <p>Class files are read and patched here directly. Nearly every job has a static initializer to
 * patch, so a bytecode library would have to be loaded at every start.
 */
package io.millrace.tasktracker.isolation;
