package io.millrace.tasktracker.isolation;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;
import org.junit.runners.Parameterized.Parameters;

/** Which kinds of static state let the next attempt keep the loader. */
@RunWith(Parameterized.class)
public class LoaderReuseTest {
  private enum Kept {
    ALWAYS,
    WITHIN_A_JOB,
    NEVER
  }

  private static final String KEY =
      """
      static class Key extends IntWritable { static { WritableComparator.define(Key.class, new Order()); } }
      static class Order extends WritableComparator { Order() { super(Key.class, true); } int calls;
        public int compare(WritableComparable a, WritableComparable b) { %s return 0; } }
      """;
  private static final String COMPARE =
      "WritableComparator.get(Key.class, new Configuration(false)).compare(new byte[] {0, 0, 0, 1}, 0, 4, new byte[4], 0, 4);";

  @Rule public final TemporaryFolder folder = new TemporaryFolder();
  private final Kept kept;
  private final String source;

  public LoaderReuseTest(String name, Kept kept, String members, String body) {
    this.kept = kept;
    this.source = JobJars.task(members, body + " return 0;");
  }

  @Parameters(name = "{0}: {1}")
  public static Object[][] cases() {
    return new Object[][] {
      {"no statics", Kept.ALWAYS, "int n;", "n++;"},
      {
        "constant writable",
        Kept.ALWAYS,
        "static final IntWritable ONE = new IntWritable(1);",
        "ONE.get();"
      },
      {"unset variable", Kept.ALWAYS, "static int n; static Text word;", ""},
      {
        "logger and pattern",
        Kept.ALWAYS,
        "static final org.slf4j.Logger LOG = org.slf4j.LoggerFactory.getLogger(Task.class); static java.util.regex.Pattern P = java.util.regex.Pattern.compile(\"a+\");",
        "LOG.debug(\"x\"); assert P != null; P.matcher(\"aa\").find();"
      },
      {
        "enums and switches",
        Kept.ALWAYS,
        "enum E { A, B { int f() { return 1; } }; int f() { return 0; } }",
        "switch (E.values()[1]) { case A: break; default: } switch (TimeUnit.DAYS) { case HOURS: break; default: }"
      },
      {
        "lookup tables",
        Kept.ALWAYS,
        "static final Map<String, int[]> M = new HashMap<>(); static final Set<String> S = Set.of(\"a\"); static final Function<String, String> F = s -> s + 1; static { for (long i = 0; i < 9; i++) { switch ((int) i) { case 1: case 2: case 3: continue; default: M.put(\"k\" + i, new int[i > 4 ? 1 : 2]); } } }",
        "M.get(\"k0\"); F.apply(\"a\");"
      },
      {
        "initializer that never ran",
        Kept.ALWAYS,
        "static class Clock { static long t = System.nanoTime(); } static class Sub extends Clock { static int n; }",
        "Sub.class.getName();"
      },
      {"registered comparator", Kept.ALWAYS, KEY.formatted(""), COMPARE},
      {"comparator with state", Kept.WITHIN_A_JOB, KEY.formatted("calls++;"), COMPARE},
      {
        "comparator that its key does not register",
        Kept.WITHIN_A_JOB,
        "static class Key extends IntWritable {} static class Order extends IntWritable.Comparator {} static { WritableComparator.define(Key.class, new Order()); }",
        ""
      },
      {"counter", Kept.NEVER, "static int n;", "n++;"},
      {"reused text", Kept.NEVER, "static final Text WORD = new Text();", "WORD.set(\"a\");"},
      {
        "cached configuration",
        Kept.NEVER,
        "static Configuration conf;",
        "conf = new Configuration(false);"
      },
      {
        "nested array",
        Kept.NEVER,
        "static final List<int[][]> L = List.<int[][]>of(new int[2][2]);",
        "L.get(0)[1][1]++;"
      },
      {
        "map filled and cleared",
        Kept.NEVER,
        "static final Map<Integer, Integer> M = new HashMap<>();",
        "for (int i = 0; i < 99; i++) M.put(i, i); M.clear();"
      },
      {"enum with a field", Kept.NEVER, "enum E { A; int n; }", "E.A.n++;"},
      {
        "interface constant",
        Kept.NEVER,
        "interface I { StringBuilder B = new StringBuilder(); }",
        "I.B.append(1);"
      },
      {
        "captured by a lambda",
        Kept.NEVER,
        "static final Runnable R; static { int[] n = {0}; R = () -> n[0]++; }",
        "R.run();"
      },
      {"opaque object", Kept.NEVER, "static final Random R = new Random(1);", ""},
      {
        "time through a method",
        Kept.NEVER,
        "static final long T = now(); static long now() { return System.nanoTime(); }",
        ""
      },
      {
        "randomness through an override",
        Kept.NEVER,
        "static class A { double f() { return 0; } } static class B extends A { double f() { return Math.random(); } } static final double D = ((A) new B()).f();",
        ""
      },
      {
        "identifier through a reference",
        Kept.NEVER,
        "static final String ID = ((Supplier<UUID>) UUID::randomUUID).get().toString();",
        ""
      },
      {"system property", Kept.NEVER, "static final boolean B = Boolean.getBoolean(\"b\");", ""},
      {"file", Kept.NEVER, "static final boolean B = new File(\"f\").exists();", ""},
      {
        "variable put back",
        Kept.NEVER,
        "static int n; static class Copy { static final int N = n; }",
        "n = 5; int seen = Copy.N; n = 0;"
      },
      {
        "failed initializer",
        Kept.NEVER,
        "static class Bad { static int n = Integer.parseInt(\"x\"); }",
        "try { Bad.n++; } catch (ExceptionInInitializerError e) {}"
      },
    };
  }

  @Test
  public void theLoaderIsKeptOnlyWhileItIsAsGoodAsNew() throws Exception {
    List<Path> jar = JobJars.jar(folder.getRoot().toPath(), source);
    try (SlotLoader slot = new SlotLoader()) {
      ClassLoader first = attempt(slot, "first", jar);
      ClassLoader second = attempt(slot, "first", jar);
      ClassLoader nextJobs = attempt(slot, "second", jar);

      assertThat(second == first).as("kept within a job").isEqualTo(kept != Kept.NEVER);
      assertThat(nextJobs == second).as("kept between jobs").isEqualTo(kept == Kept.ALWAYS);
    }
  }

  private static ClassLoader attempt(SlotLoader slot, String job, List<Path> jar) throws Exception {
    ClassLoader loader = slot.acquire(job, jar, false, true);
    JobJars.call(loader);
    slot.release();
    return loader;
  }
}
