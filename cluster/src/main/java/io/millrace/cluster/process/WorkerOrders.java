package io.millrace.cluster.process;

import io.millrace.core.codec.Codec;
import java.util.List;

/**
 * What a worker process is told on its standard input, after the length of the message.
 *
 * @param memory the tasktracker's budget in bytes
 * @param jobLoaderPath empty unless the job's classes get Hadoop's application class loader
 * @param systemClasses what that loader leaves to its parent
 */
record WorkerOrders(
    String id,
    String job,
    int controlPort,
    long memory,
    boolean servesPages,
    boolean flatClassPath,
    String jobLoaderPath,
    List<String> systemClasses) {
  static final Codec<WorkerOrders> CODEC = new Codec<>(WorkerOrders.class);
}
