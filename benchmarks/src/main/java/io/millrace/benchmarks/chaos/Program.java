package io.millrace.benchmarks.chaos;

import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** A kind of job, and the lines that it must write, in any order. */
record Program(String name, boolean classic, Driver driver, List<String> expected) {
  interface Driver {
    /** Writes only under the directory, and throws if the job fails. */
    void run(Configuration conf, Path directory) throws Exception;
  }

  /** An odd number of them, so that each meets both modes when those alternate. */
  static List<Program> all() {
    return List.of(
        new Program("sum", true, ClassicJobs::sum, Numbers.groupsWithSums()),
        new Program("join", false, Dataflows::join, Numbers.allWithSums()),
        new Program("scatter", true, ClassicJobs::scatter, Numbers.plus(0)),
        new Program("sort", false, Dataflows::scatterAndSort, Numbers.plus(0)),
        new Program("copy", true, ClassicJobs::copy, Numbers.plus(0)),
        new Program("loop", false, Dataflows::loop, Numbers.plus(Dataflows.ROUNDS)),
        new Program("workflow", true, ClassicJobs::scatterThenSum, Numbers.groupsWithSums()));
  }

  static Path output(Path directory) {
    return new Path(directory, "out");
  }
}
