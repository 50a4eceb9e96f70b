package io.millrace.tasktracker.isolation;

import static io.millrace.tasktracker.isolation.ProcessNeedsTest.job;
import static io.millrace.tasktracker.isolation.SharedStatics.sharesMutableStatics;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import org.apache.hadoop.examples.SecondarySort;
import org.apache.hadoop.examples.WordCount;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class SharedStaticsTest {
  private static final String MAPPER = "mapreduce.job.map.class";

  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  private boolean shares(String members, String body) throws IOException {
    Path jar =
        JobJars.jar(folder.getRoot().toPath(), JobJars.task(members, body + " return 0;")).get(0);
    try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()})) {
      return sharesMutableStatics(job(MAPPER, "job.Task"), loader);
    }
  }

  private boolean shares(String className) {
    return sharesMutableStatics(job(MAPPER, className), getClass().getClassLoader());
  }

  @Test
  public void constantsAndStatelessComparatorsLetTasksRunAtOnce() throws Exception {
    assertThat(shares(WordCount.TokenizerMapper.class.getName())).isFalse();
    assertThat(shares(SecondarySort.IntPair.class.getName())).isFalse();
    assertThat(
            shares(
                "enum E { A } static final String S = \"a\".trim(); static int driversOwn;",
                "switch (E.A) { case A: S.length(); }"))
        .isFalse();
  }

  @Test
  public void variablesAndMutableObjectsDoNot() throws Exception {
    assertThat(shares("static int n;", "n++;")).isTrue();
    assertThat(shares("static final Text WORD = new Text();", "WORD.set(\"a\");")).isTrue();
    assertThat(shares("static class Cache { static final int[] SEEN = {0}; }", "Cache.SEEN[0]++;"))
        .isTrue();
    assertThat(shares("enum E { A; int n; }", "E.values()[0].n++;")).isTrue();
  }

  @Test
  public void aRegisteredComparatorThatDeserializesDoesNot() throws Exception {
    String key =
        "static class Key extends IntWritable { static { WritableComparator.define(Key.class, new WritableComparator(Key.class, true) {}); } }";
    assertThat(shares(key, "new Key();")).isTrue();
  }

  @Test
  public void aClassThatCannotBeReadIsAssumedToShare() {
    assertThat(shares("job.MadeInMemory")).isTrue();
  }
}
