package io.millrace.tasktracker.isolation;

import static io.millrace.tasktracker.isolation.JobJars.call;
import static io.millrace.tasktracker.isolation.JobJars.compile;
import static io.millrace.tasktracker.isolation.JobJars.entryOf;
import static io.millrace.tasktracker.isolation.JobJars.task;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Strings;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectStreamClass;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.examples.WordCount;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.util.ClassUtil;
import org.junit.After;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class SlotLoaderTest {
  private static final String COUNTER = task("static int n;", "return ++n;");

  @Rule public final TemporaryFolder folder = new TemporaryFolder();
  private final SlotLoader slot = new SlotLoader();

  @After
  public void closeSlot() {
    slot.close();
  }

  private List<Path> jar(String classes) throws IOException {
    return JobJars.jar(folder.getRoot().toPath(), classes);
  }

  private List<Path> jar(Map<String, byte[]> entries) throws IOException {
    return List.of(JobJars.write(folder.newFolder("a b").toPath().resolve("job.jar"), entries));
  }

  private Object attempt(List<Path> classPath) throws Exception {
    try {
      return call(slot.acquire("job", classPath, false, true));
    } finally {
      slot.release();
    }
  }

  private static String read(URL resource) throws IOException {
    try (InputStream in = resource.openStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  @Test
  public void slotsAndAttemptsEachHaveTheirOwnStatics() throws Exception {
    List<Path> jar = jar(COUNTER);
    try (SlotLoader other = new SlotLoader()) {
      ClassLoader others = other.acquire("job", jar, false, true);
      assertThat(List.of(call(others), attempt(jar), attempt(jar), call(others)))
          .containsExactly(1, 1, 1, 2);
    }
  }

  @Test
  public void aDiscardedLoaderStillWorksButIsNeverHandedOutAgain() throws Exception {
    List<Path> jar = jar(task("", "return 7;"));
    ClassLoader abandoned = slot.acquire("job", jar, false, true);
    slot.discard();

    assertThat(slot.acquire("job", jar, false, true)).isNotSameAs(abandoned);
    assertThat(call(abandoned)).isEqualTo(7);
  }

  @Test
  public void changedJarsAndDirectoriesAreReadAgain() throws Exception {
    Path directory = folder.getRoot().toPath().resolve("classes");
    Path jar = jar(task("", "return 1;")).get(0);
    List<Path> classPath = List.of(directory, directory.resolve("missing.jar"), jar);
    assertThat(attempt(classPath)).isEqualTo(1);

    JobJars.write(jar, compile("job", task("", "return \"two\";")));
    assertThat(attempt(classPath)).isEqualTo("two");

    Path file = Files.createDirectories(directory.resolve("job")).resolve("Task.class");
    for (String value : List.of("three", "and four")) {
      Files.write(
          file, compile("job", task("", "return \"" + value + "\";")).get("job/Task.class"));
      assertThat(attempt(classPath)).isEqualTo(value);
    }
  }

  @Test
  public void aCorruptClassIsNamedWithItsJar() throws Exception {
    List<Path> jar = jar(Map.of("job/Task.class", new byte[20]));
    assertThatThrownBy(() -> attempt(jar))
        .isInstanceOf(ClassFormatError.class)
        .hasMessageContainingAll("job/Task.class", "job.jar");
  }

  @Test
  public void hadoopsLibrariesWinUnlessTheUserAsksAndTheEnginesNever() throws Exception {
    Map<String, byte[]> entries = new HashMap<>(Map.of("core-default.xml", "mine".getBytes(UTF_8)));
    entries.putAll(compile("com.google.common.base", "class Strings {}"));
    entries.putAll(compile("net.jpountz.lz4", "class LZ4Factory {}"));
    entries.putAll(compile("org.slf4j", "class Logger {}"));
    entries.putAll(compile("org.apache.hadoop.io", "class Text {} class Mine {}"));
    entries.putAll(compile("io.millrace.tasktracker.isolation", "class TaskExit {}"));
    List<Path> jar = jar(entries);

    for (boolean userFirst : new boolean[] {false, true}) {
      ClassLoader loader = slot.acquire("job", jar, userFirst, true);
      assertThat(loader.loadClass(Strings.class.getName()) != Strings.class).isEqualTo(userFirst);
      assertThat(read(loader.getResource("core-default.xml")).equals("mine")).isEqualTo(userFirst);
      assertThat(read(loader.getResources("core-default.xml").nextElement()).equals("mine"))
          .isEqualTo(userFirst);
      for (String own : List.of("net.jpountz.lz4.LZ4Factory", "org.apache.hadoop.io.Mine")) {
        assertThat(loader.loadClass(own).getClassLoader()).isSameAs(loader);
      }
      for (Class<?> shared : List.of(Text.class, org.slf4j.Logger.class, TaskExit.class)) {
        assertThat(loader.loadClass(shared.getName())).isSameAs(shared);
      }
      slot.release();
    }
  }

  @Test
  public void theExamplesJarIsAJobsEvenOnTheJvmsClassPathAndHadoopsJarsAreNot() throws Exception {
    List<Path> classPath =
        List.of(entryOf(Text.class), entryOf(Strings.class), entryOf(WordCount.class));
    ClassLoader loader = slot.acquire("job", classPath, false, true);

    assertThat(loader.loadClass(WordCount.class.getName()).getClassLoader()).isSameAs(loader);
    assertThat(loader.loadClass(Text.class.getName())).isSameAs(Text.class);
    assertThat(loader.loadClass(Strings.class.getName())).isSameAs(Strings.class);
    assertThat(Collections.list(loader.getResources("core-default.xml"))).hasSize(1);
  }

  @Test
  public void anAppendedLibraryIsTheUsersUnlessItRepeatsOneOfHadoops() throws Exception {
    Path hadoop = entryOf(Text.class);
    Path guava = entryOf(Strings.class);
    String guavaClass = "com/google/common/base/Strings.class";
    Path conf = folder.getRoot().toPath();

    assertThat(
            new SharedClassPath(List.of(hadoop, guava, conf), List.of(guava), false)
                .wins(guavaClass))
        .isFalse();
    assertThat(
            new SharedClassPath(List.of(hadoop, guava, guava), List.of(guava), false)
                .wins(guavaClass))
        .isTrue();
    assertThat(
            new SharedClassPath(List.of(guava, hadoop), List.of(hadoop), true)
                .wins("org/apache/hadoop/io/Text.class"))
        .isTrue();
  }

  @Test
  public void manifestsVersionsAndCodeSourcesAreAsUnderTheJdksLoader() throws Exception {
    Path linked =
        JobJars.write(
            folder.getRoot().toPath().resolve("linked.jar"),
            Map.of("data 1.txt", "linked".getBytes(UTF_8)));
    String manifest =
        "Manifest-Version: 1.0\nImplementation-Version: 4.2\nMulti-Release: true\nClass-Path: ../"
            + linked.getFileName()
            + "\n";
    List<Path> jar =
        jar(
            Map.of(
                "META-INF/MANIFEST.MF", manifest.getBytes(UTF_8),
                "job/Task.class", compile("job", task("", "return 8;")).get("job/Task.class"),
                "META-INF/versions/11/job/Task.class",
                    compile("job", task("", "return 11;")).get("job/Task.class")));
    ClassLoader loader = slot.acquire("job", jar, false, true);
    Class<?> task = loader.loadClass("job.Task");

    assertThat(call(loader)).isEqualTo(11);
    assertThat(task.getPackage().getImplementationVersion()).isEqualTo("4.2");
    assertThat(entryOf(task)).isEqualTo(jar.get(0).toRealPath());
    assertThat(ClassUtil.findContainingJar(task)).isEqualTo(jar.get(0).toRealPath().toString());
    assertThat(read(loader.getResource("data 1.txt"))).isEqualTo("linked");
  }

  @Test
  public void patchingLeavesSerialVersionsAlone() throws Exception {
    List<Path> jar =
        jar(
            "class Plain implements Serializable { static int n; } class Patched implements Serializable { static int n = 1; void f() { System.exit(1); } }");
    ClassLoader loader = slot.acquire("job", jar, false, true);
    try (URLClassLoader stock = new URLClassLoader(new URL[] {jar.get(0).toUri().toURL()})) {
      for (String name : List.of("job.Plain", "job.Patched")) {
        assertThat(ObjectStreamClass.lookup(loader.loadClass(name)).getSerialVersionUID())
            .isEqualTo(ObjectStreamClass.lookup(stock.loadClass(name)).getSerialVersionUID());
      }
    }
  }

  @Test
  public void everyClassOfALargeLibraryStillVerifiesAndInitializes() throws Exception {
    Path guava = entryOf(Strings.class);
    ClassLoader loader = slot.acquire("job", List.of(guava), true, true);
    List<Class<?>> loaded = new ArrayList<>();
    try (JarFile jar = new JarFile(guava.toFile())) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        String name = entry.getName().replace('/', '.');
        if (name.matches("com.google.common.(base|collect|math|net|primitives)\\..*class")) {
          loaded.add(Class.forName(name.substring(0, name.lastIndexOf('.')), true, loader));
        }
      }
    }
    assertThat(loaded).hasSizeGreaterThan(1000).allMatch(type -> type.getClassLoader() == loader);
  }

  @Test
  public void everyWayToExitThrowsAndIsRecorded() throws Exception {
    List<Integer> heard = new ArrayList<>();
    slot.onExit(heard::add);
    List<String> exits =
        List.of(
            "System.exit(3);",
            "Runtime.getRuntime().exit(3);",
            "Runtime.getRuntime().halt(3);",
            "OptionalInt.of(3).ifPresent(System::exit);",
            "OptionalInt.of(3).ifPresent(Runtime.getRuntime()::halt);",
            "((ObjIntConsumer<Runtime>) Runtime::exit).accept(Runtime.getRuntime(), 3);");
    for (String exit : exits) {
      List<Path> jar = jar(task("", exit + "return 0;"));
      assertThatThrownBy(() -> attempt(jar))
          .isInstanceOf(TaskExit.class)
          .hasMessageContaining("(3)");
      assertThat(slot.exitStatus()).hasValue(3);
    }
    assertThat(heard).hasSameSizeAs(exits).containsOnly(3);

    attempt(jar(COUNTER));
    assertThat(slot.exitStatus()).isEmpty();
  }

  @Test
  public void anExitThatAnotherThreadSwallowsIsRecorded() throws Exception {
    attempt(
        jar(
            task(
                "",
                "Thread t = new Thread(() -> { try { System.exit(0); } catch (Throwable e) {} }); t.start(); t.join(); return 0;")));
    assertThat(slot.exitStatus()).hasValue(0);
  }

  @Test
  public void aThreadLeftOverFromOneAttemptCannotFailTheNext() throws Exception {
    List<Integer> heard = new CopyOnWriteArrayList<>();
    slot.onExit(heard::add);
    List<Path> jar =
        jar(
            task(
                "",
                """
            CountDownLatch go = new CountDownLatch(1);
            Thread t = new Thread(() -> { try { go.await(); System.exit(9); } catch (Throwable e) {} });
            t.start(); return List.of(go, t);"""));
    List<?> leftover = (List<?>) attempt(jar);

    slot.acquire("job", jar, false, true);
    ((CountDownLatch) leftover.get(0)).countDown();
    ((Thread) leftover.get(1)).join();

    assertThat(slot.exitStatus()).isEmpty();
    assertThat(heard).isEmpty();
  }

  @Test
  public void shutdownHooksRunWhenTheAttemptEnds() throws Exception {
    Object ran =
        attempt(
            jar(
                task(
                    "",
                    """
            List<String> ran = new CopyOnWriteArrayList<>();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> ran.add("jvm")));
            ShutdownHookManager.get().addShutdownHook(() -> ran.add("hadoop"), 1);
            Thread removed = new Thread(() -> ran.add("removed"));
            Runtime.getRuntime().addShutdownHook(removed);
            Runtime.getRuntime().removeShutdownHook(removed);
            return ran;""")));
    assertThat(new ArrayList<Object>((List<?>) ran)).containsExactlyInAnyOrder("jvm", "hadoop");
  }

  @Test
  public void aComparatorForAStockKeyEndsWithTheAttempt() throws Exception {
    WritableComparator stock = WritableComparator.get(Text.class);
    Object during =
        attempt(
            jar(
                task(
                    "static { WritableComparator.define(Text.class, new Text.Comparator() {}); }",
                    "return WritableComparator.get(Text.class);")));

    assertThat(during).isNotSameAs(stock);
    assertThat(WritableComparator.get(Text.class)).isSameAs(stock);
  }

  @Test
  public void copyingUsesEachAttemptsOwnSerializations() throws Exception {
    List<Path> jar =
        jar(
            task(
                """
            static class Value extends IntWritable {}
            static class Own extends org.apache.hadoop.io.serializer.WritableSerialization {
              public boolean accept(Class<?> c) { return c == Value.class; } }""",
                "Value v = new Value(); v.set(5); return WritableUtils.clone(v, new Configuration(false)).get();"));
    try (SlotLoader other = new SlotLoader()) {
      for (SlotLoader each : List.of(slot, other)) {
        Configuration conf = new Configuration(false);
        conf.set("io.serializations", "job.Task$Own");
        conf.setClassLoader(each.acquire("job", jar, false, true));
        each.configure(conf);
        assertThat(call(conf.getClassLoader())).isEqualTo(5);
      }
    }
  }
}
