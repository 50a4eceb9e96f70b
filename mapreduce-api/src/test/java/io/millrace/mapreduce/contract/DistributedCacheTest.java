package io.millrace.mapreduce.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.Resources;
import io.millrace.mapreduce.testing.Engines;
import io.millrace.mapreduce.testing.JobSetup;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.mapred.InvalidJobConfException;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.util.GenericOptionsParser;
import org.junit.Rule;
import org.junit.Test;

/** Expects what YARN does: the local runner puts its links in the directory of the process. */
public class DistributedCacheTest {
  @Rule public final Engines engines = new Engines();

  @Test
  public void filesAndArchivesOpenByNameOrLink() throws Exception {
    URI plain = engines.write("plain.txt", "one").toUri();
    URI linked = link(engines.write("long name.txt", "two"), "short");
    URI archive = link(engines.write("bundle.zip", Jars.of("inner/entry", "three")), "bundle");

    String seen =
        observe(
            job -> {
              job.setCacheFiles(new URI[] {plain, linked});
              job.addCacheArchive(archive);
            },
            task -> read(task, "plain.txt", "short", "bundle/inner/entry"));

    assertThat(seen).isEqualTo("one two three");
  }

  @Test
  public void aWildcardLinksEachFileAndTheFirstOfTwoNamesWins() throws Exception {
    URI first = engines.write("first/a", "first a").toUri();
    engines.write("all/a", "second a");
    engines.write("all/b", "b");

    String seen =
        observe(
            job -> job.setCacheFiles(new URI[] {first, engines.path("all/*").toUri()}),
            task -> read(task, "a", "b"));

    assertThat(seen).isEqualTo("first a b");
  }

  @Test
  @SuppressWarnings("deprecation") // Old jobs call it.
  public void localPathsPairUpWithTheUrisWhenOneIsGivenTwice() throws Exception {
    URI twice = engines.write("twice", "x").toUri();
    URI last = engines.write("last", "y").toUri();

    String seen =
        observe(
            job -> job.setCacheFiles(new URI[] {twice, twice, last}),
            task ->
                read(
                    task,
                    Arrays.stream(task.getLocalCacheFiles())
                        .map(Path::toString)
                        .toArray(String[]::new)));

    assertThat(seen).isEqualTo("x x y");
  }

  @Test
  public void everyWayOntoTheClassPathWorksWithEitherIsolation() throws Exception {
    Path libjar = engines.write("lib.jar", Jars.of("libjar.txt", "libjar"));
    Path added = engines.write("added.zip", Jars.of("added.txt", "added"));
    Path archive = engines.write("archive.zip", Jars.of("archive.txt", "archive"));
    Path shipped = engines.write("shipped.jar", Jars.of("shipped.txt", "shipped"));
    Path loose = engines.write("loose.txt", "loose");
    Path relative =
        new Path(
            java.nio.file.Path.of("")
                .toAbsolutePath()
                .relativize(engines.file("added.zip"))
                .toString());

    for (Path file : List.of(added, relative)) {
      Configuration conf =
          engines.millrace("millrace.isolation=" + (file.equals(added) ? "shared" : "loader"));
      new GenericOptionsParser(
          conf, new String[] {"-libjars", libjar.toString(), "-files", shipped + "," + loose});
      // The option parser also gives the jars to the driver, which would hide a fault.
      Thread.currentThread().setContextClassLoader(getClass().getClassLoader());
      conf.setClassLoader(getClass().getClassLoader());

      String seen =
          observe(
              conf,
              job -> {
                job.addFileToClassPath(file);
                job.addArchiveToClassPath(archive);
              },
              task ->
                  resources("libjar.txt", "added.txt", "archive.txt", "shipped.txt", "loose.txt"));

      assertThat(seen).isEqualTo("libjar added archive shipped loose");
    }
  }

  @Test
  public void resourcesComeFromHdfs() throws Exception {
    try (MiniDFSCluster hdfs =
        new MiniDFSCluster.Builder(new Configuration(), engines.newFolder()).build()) {
      FileSystem files = hdfs.getFileSystem();
      files.copyFromLocalFile(engines.write("table", "table"), new Path("/table"));
      files.copyFromLocalFile(
          engines.write("a.zip", Jars.of("entry", "entry")), new Path("/a.zip"));
      files.copyFromLocalFile(engines.write("b.zip", Jars.of("b.txt", "b")), new Path("b.zip"));
      Configuration conf = engines.millrace("fs.defaultFS=" + files.getUri());

      String seen =
          observe(
              conf,
              job -> {
                job.addCacheFile(new URI("/table#t"));
                job.addCacheArchive(new URI("/a.zip"));
                job.addFileToClassPath(new Path("b.zip"));
              },
              task -> read(task, "t", "a.zip/entry") + " " + resources("b.txt"));

      assertThat(seen).isEqualTo("table entry b");
    }
  }

  @Test
  public void badEntriesFailAtSubmissionByName() throws Exception {
    URI absolute = link(engines.write("file", "x"), "/absolute");

    assertThatThrownBy(
            () -> observe(job -> job.addCacheFile(engines.path("missing").toUri()), task -> ""))
        .isInstanceOf(FileNotFoundException.class)
        .hasMessageContaining("missing");
    assertThatThrownBy(() -> observe(job -> job.addCacheFile(absolute), task -> ""))
        .isInstanceOf(InvalidJobConfException.class)
        .hasMessageContaining("must be relative, but is /absolute");
  }

  @Test
  public void hadoopsOwnArchiveIsNotShipped() throws Exception {
    Path archive = engines.write("hadoop.zip", Jars.of("a", "b"));
    Configuration conf = engines.millrace("mapreduce.application.framework.path=" + archive);

    assertThat(observe(conf, job -> {}, task -> task.getCacheArchives() == null)).isEqualTo("true");
  }

  private String observe(JobSetup cache, Probe.Action action) throws Exception {
    return observe(engines.millrace(), cache, action);
  }

  private String observe(Configuration conf, JobSetup cache, Probe.Action action) throws Exception {
    JobSetup probe = Probe.of(engines, 1, action);
    JobSetup both =
        job -> {
          probe.configure(job);
          cache.configure(job);
        };
    return engines.run(conf, both).lines().get(0);
  }

  private static URI link(Path file, String name) {
    return URI.create(file.toUri() + "#" + name);
  }

  private static String read(TaskAttemptContext task, String... names) throws IOException {
    StringJoiner texts = new StringJoiner(" ");
    for (String name : names) {
      try (InputStream in = FileSystem.getLocal(task.getConfiguration()).open(new Path(name))) {
        texts.add(new String(in.readAllBytes(), UTF_8));
      }
    }
    return texts.toString();
  }

  private static String resources(String... names) throws IOException {
    StringJoiner texts = new StringJoiner(" ");
    for (String name : names) {
      texts.add(Resources.toString(Resources.getResource(name), UTF_8));
    }
    return texts.toString();
  }
}
