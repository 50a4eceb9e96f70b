package io.millrace.cli.compare.records;

/** The ways in which two outputs can differ, gravest first. */
enum Difference {
  FILE_ONLY_OURS(Verdict.DIFFERENT, "Files that only Millrace wrote"),
  FILE_ONLY_STOCK(Verdict.DIFFERENT, "Files that only Hadoop wrote"),
  ONLY_OURS(Verdict.DIFFERENT, "Records that only Millrace wrote"),
  ONLY_STOCK(Verdict.DIFFERENT, "Records that only Hadoop wrote"),
  WRONG_ORDER(Verdict.DIFFERENT, "Records in another place, though the job fixes their order"),
  BYTES(Verdict.UNDECIDED, "Files whose bytes differ, and whose records cannot be judged"),
  OPAQUE(Verdict.UNDECIDED, "Records whose bytes differ, and whose fields cannot be read"),
  KEY_ORDER(
      Verdict.UNDECIDED,
      "Records in another place, which is harmless only if their first field is not the sort key"),
  EQUAL_KEYS(Verdict.OPEN_ORDER, "Records of equal keys in another order"),
  JOINED(Verdict.OPEN_ORDER, "Records with the same values joined in another order"),
  ROUNDING(Verdict.OPEN_ORDER, "Records whose floating-point numbers differ in their last digits");

  final Verdict verdict;
  final String heading;

  Difference(Verdict verdict, String heading) {
    this.verdict = verdict;
    this.heading = heading;
  }
}
