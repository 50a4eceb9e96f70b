package io.millrace.tasktracker;

import io.millrace.core.task.JobLifecycle;
import io.millrace.tasktracker.isolation.SlotLoader;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * What a job's setup leaves for its commit or abort: the program, the user whose file systems it
 * may hold open, and the loader of its classes, which no task gets meanwhile.
 */
record KeptLifecycle(
    JobLifecycle program, UserGroupInformation user, ClassLoader classes, SlotLoader slotLoader) {
  void close() {
    slotLoader.close();
    Attempt.closeFileSystems(user);
  }
}
