package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.jobs.Habits;
import com.fasterxml.jackson.core.Version;
import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.List;
import net.jpountz.lz4.LZ4Factory;

/** Finds out whose copy of a library a task gets on a flat class path. */
final class LibraryOrigins {
  private LibraryOrigins() {}

  /** "job" or "engine" for each of LZ4, Guava and Jackson, all of which the job bundles. */
  static String find(HabitJobs jobs, String... settings) throws Exception {
    JarBuilder libraries = new JarBuilder();
    List<String> names = new ArrayList<>();
    for (Class<?> type : List.of(LZ4Factory.class, Ascii.class, Version.class)) {
      libraries.add(type);
      names.add(type.getName().replace('.', '/'));
    }
    jobs.jar.add("lib/own.jar", libraries.bytes());
    List<String> options = new ArrayList<>(List.of(settings));
    options.add("-Dclasses=" + String.join(",", names));
    options.add("-Dmillrace.slots=1");
    // Naming this class is enough to ask for the flat class path.
    options.add("-Dunused.class=" + Habits.Global.class.getName());
    options.add("-Dmapreduce.job.reduces=0");

    var outcome = jobs.run(Habits.Importing.class, options.toArray(new String[0])).succeeded();

    assertThat(outcome.err()).contains(HabitJobs.IN_PROCESSES);
    return jobs.output().get(0);
  }
}
