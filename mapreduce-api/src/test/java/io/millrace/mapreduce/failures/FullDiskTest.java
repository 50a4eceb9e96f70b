package io.millrace.mapreduce.failures;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.Assume.assumeTrue;

import io.millrace.core.local.OwnerLock;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;

/** Fills a small tmpfs where the user may mount one. Blocked paths need no such right. */
public class FullDiskTest extends FailingJobs {
  private static final String FULL = "No space left on device";

  private final List<Path> mounted = new ArrayList<>();

  @Before
  public void writeInput() throws IOException {
    input(Words.numbered(50_000));
  }

  @After
  public void unmount() throws IOException, InterruptedException {
    List<Path> leftOpen = new ArrayList<>();
    for (Path directory : mounted) {
      for (File descriptor : new File("/proc/self/fd").listFiles()) {
        Path file = targetOf(descriptor);
        // The lock of the scratch directory is held for as long as the process lives.
        if (file.startsWith(directory.toRealPath()) && !file.endsWith(OwnerLock.FILE)) {
          leftOpen.add(file);
        }
      }
      assertThat(succeeds("umount", "-l", directory.toString())).isTrue();
    }
    assertThat(leftOpen).isEmpty();
  }

  @Test
  public void noRoomForSpillsNamesTheDirectoryAndItsSetting() throws Exception {
    Path scratch = mountSmallDisk("scratch");
    Job job = job("millrace.memory=64k");
    job.setMapperClass(Words.Swallowing.class);
    assertThat(failureOf(job)).contains(FULL, scratch.toString(), "mapreduce.cluster.local.dir");
  }

  @Test
  public void noRoomForMaterializedPagesNamesTheFile() throws Exception {
    Path scratch = mountSmallDisk("scratch");
    Job job = job("millrace.mode=materialized");
    job.setMapperClass(Words.Swallowing.class);
    assertThat(failureOf(job)).contains(FULL, scratch.toString());
  }

  @Test
  public void noRoomForOutputNamesTheFile() throws Exception {
    Path disk = mountSmallDisk("disk");
    for (int reducers : List.of(0, 1)) {
      Job job = job();
      job.setNumReduceTasks(reducers);
      job.setMapperClass(Words.Swallowing.class);
      FileOutputFormat.setOutputPath(job, engines.path("disk/" + reducers));
      assertThat(failureOf(job)).contains(FULL, disk.toString());
    }
  }

  @Test
  public void aScratchDirectoryThatCannotBeMadeIsNamed() throws Exception {
    Job job = job("mapreduce.cluster.local.dir=" + engines.file("data/input/words.txt/scratch"));
    assertThat(refusalOf(job))
        .hasMessageContainingAll("words.txt/scratch", "mapreduce.cluster.local.dir");
  }

  @Test
  public void anOutputDirectoryThatCannotBeMadeIsNamed() throws Exception {
    Job job = job();
    FileOutputFormat.setOutputPath(job, engines.path("data/input/words.txt/output"));
    assertThat(failureOf(job)).contains("words.txt");
  }

  private Path mountSmallDisk(String name) throws Exception {
    Path directory = Files.createDirectories(engines.file(name));
    assumeTrue(
        "may mount a tmpfs",
        succeeds("mount", "-t", "tmpfs", "-o", "size=640k", "tmpfs", directory.toString()));
    mounted.add(directory);
    return directory;
  }

  private static Path targetOf(File descriptor) {
    try {
      return Files.readSymbolicLink(descriptor.toPath());
    } catch (IOException closedMeanwhile) {
      return descriptor.toPath();
    }
  }

  private static boolean succeeds(String... command) throws InterruptedException {
    try {
      return new ProcessBuilder(command).start().waitFor() == 0;
    } catch (IOException e) {
      return false;
    }
  }
}
