package io.millrace.mapreduce.task;

import io.millrace.hdfsio.serial.Serializations;
import io.millrace.tasktracker.order.KeyOrder;
import java.io.IOException;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.mapred.JobConf;

/** The classes of the records between map and reduce, and their order. */
final class ShuffleTypes {
  final Serializations serializations;
  final Class<Object> keyClass;
  final Class<Object> valueClass;
  final KeyOrder sortOrder;

  @SuppressWarnings("unchecked") // Each record's classes are checked as it is written.
  ShuffleTypes(HadoopAttempt attempt) throws IOException {
    JobConf conf = attempt.conf;
    serializations = attempt.serializations();
    keyClass = (Class<Object>) conf.getMapOutputKeyClass();
    valueClass = (Class<Object>) conf.getMapOutputValueClass();
    sortOrder = orderOf(conf.getOutputKeyComparator());
  }

  KeyOrder orderOf(RawComparator<?> comparator) throws IOException {
    return KeyOrders.of(comparator, keyClass, serializations);
  }
}
