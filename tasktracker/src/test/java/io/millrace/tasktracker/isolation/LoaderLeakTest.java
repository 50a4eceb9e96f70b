package io.millrace.tasktracker.isolation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class LoaderLeakTest {
  private static final int JOBS = 100;
  private static final int TASKS = 4;

  /** Enters every registry. */
  private static final String GREEDY_TASK =
      JobJars.task(
          """
          static int runs;
          public static class Key extends IntWritable implements Serializable { public int getX() { return 1; } }
          public static class Bean { public int x; }
          public static class Inflater extends org.apache.hadoop.io.compress.zlib.BuiltInZlibInflater {}
          public static class Files extends org.apache.hadoop.fs.RawLocalFileSystem {}
          """,
          """
          Configuration conf = new Configuration(false);
          conf.getClassByName("job.Task$Key");
          WritableComparator.define(Key.class, new IntWritable.Comparator() {});
          WritableComparator.get(Text.class, conf);
          WritableFactories.setFactory(Key.class, Key::new);
          WritableName.setName(Key.class, "key" + System.nanoTime());
          org.apache.hadoop.io.compress.CodecPool.returnDecompressor(new Inflater());
          org.apache.hadoop.fs.FileSystem.getStatistics("own", Files.class);
          Runtime.getRuntime().addShutdownHook(new Thread() {});
          ShutdownHookManager.get().addShutdownHook(() -> {}, 1);
          org.apache.avro.reflect.ReflectData avro = org.apache.avro.reflect.ReflectData.get();
          avro.getClass(avro.getSchema(Bean.class));
          new com.fasterxml.jackson.databind.ObjectMapper().writeValueAsString(new Bean());
          java.beans.Introspector.getBeanInfo(Key.class);
          new ObjectOutputStream(new ByteArrayOutputStream()).writeObject(new Key());
          ((javax.management.NotificationEmitter) java.lang.management.ManagementFactory.getMemoryMXBean())
              .addNotificationListener((notification, handback) -> {}, null, null);
          Task.class.getResource("Task.class").openStream().close();
          return ++runs;
          """);

  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  @Test
  public void aHundredJobsFitInCappedMetaspaceAndLeaveNoJarOpen() throws Exception {
    Path jar = JobJars.jar(folder.getRoot().toPath(), GREEDY_TASK).get(0);
    Path log = folder.newFile().toPath();
    Process child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:MaxMetaspaceSize=28m",
                "-XX:SoftRefLRUPolicyMSPerMB=0",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                ManyJobs.class.getName(),
                jar.toString())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      assertThat(child.waitFor(2, TimeUnit.MINUTES)).isTrue();
      assertThat(child.exitValue()).as("%s", Files.readString(log, UTF_8)).isZero();
    } finally {
      child.destroyForcibly();
    }
  }

  /** Runs in a JVM of its own, and fails if loaders or descriptors pile up. */
  public static final class ManyJobs {
    private ManyJobs() {}

    public static void main(String[] args) throws Exception {
      UnixOperatingSystemMXBean system =
          (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
      List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
      long descriptors = 0;
      try (SlotLoader slot = new SlotLoader()) {
        for (int job = 0; job < JOBS; job++) {
          Path staged = Files.copy(Path.of(args[0]), Path.of(args[0] + job));
          for (int task = 0; task < TASKS; task++) {
            loaders.add(attempt(slot, staged));
          }
          descriptors = job == 0 ? system.getOpenFileDescriptorCount() : descriptors;
        }
      }
      assertThat(system.getOpenFileDescriptorCount()).isLessThan(descriptors + 5);
      System.gc();
      System.gc(); // Soft references go only if they were unused since the collection before.
      assertThat(loaders.stream().filter(loader -> loader.get() != null).count())
          .as("live loaders")
          .isLessThan(3);
    }

    private static WeakReference<ClassLoader> attempt(SlotLoader slot, Path jar) throws Exception {
      ClassLoader loader = slot.acquire(jar.toString(), List.of(jar), false, true);
      FutureTask<Object> work = new FutureTask<>(() -> JobJars.call(loader));
      new Thread(work).start();
      assertThat(work.get()).isEqualTo(1);
      slot.release();
      return new WeakReference<>(loader);
    }
  }
}
