package io.millrace.cli.compare.records;

/** How far the order of a key's values, which Hadoop leaves open, can show in a job's output. */
public enum OpenOrder {
  /** Not at all: the job has no reducers. */
  NONE,
  /** Within a record: the reducer writes one for each group, and the groups are sorted. */
  VALUES,
  /** In the order of records too. */
  RECORDS
}
