package io.millrace.mapreduce.task;

/** How far an attempt has come through its input. */
interface InputProgress {
  /** From 0 to 1, as last noted. Safe on any thread. */
  float lastFraction();

  /** From 0 to 1, as of now. May run the user's code. */
  default float exactFraction() {
    return lastFraction();
  }

  /** The place, for a failure's message: such as "at byte 12 of file:/in/a". */
  String place();
}
