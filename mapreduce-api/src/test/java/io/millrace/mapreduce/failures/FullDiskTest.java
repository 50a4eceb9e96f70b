package io.millrace.mapreduce.failures;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.Assert.fail;
import static org.junit.Assume.assumeTrue;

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
  public void unmount() throws InterruptedException {
    for (Path directory : mounted) {
      if (!succeeds("umount", directory.toString())) {
        fail(
            "A file was left open. Detached anyway: "
                + succeeds("umount", "-l", directory.toString()));
      }
    }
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

  private static boolean succeeds(String... command) throws InterruptedException {
    try {
      return new ProcessBuilder(command).start().waitFor() == 0;
    } catch (IOException e) {
      return false;
    }
  }
}
