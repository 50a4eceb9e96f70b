package io.millrace.benchmarks.chaos;

/** How a job ended. The detail is empty if all went well. */
record Verdict(Kind kind, String detail) {
  enum Kind {
    RIGHT("right"),
    EXCUSED("failed as the promise allows"),
    FAILED("failed otherwise"),
    WRONG("wrong"),
    HUNG("hung");

    final String words;

    Kind(String words) {
      this.words = words;
    }

    boolean keepsPromise() {
      return this == RIGHT || this == EXCUSED;
    }
  }
}
