package io.millrace.mapreduce.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.mapreduce.testing.Engines;
import io.millrace.mapreduce.testing.JobSetup;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.InvalidJobConfException;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.junit.Rule;
import org.junit.Test;

public class SubmissionTest {
  @Rule public final Engines engines = new Engines();

  @Test
  public void unsupportedSettingsAreRefusedByName() throws Exception {
    for (String setting :
        List.of(
            "mapreduce.job.map.output.collector.class=org.example.Collector",
            "mapreduce.job.reduce.shuffle.consumer.plugin.class=org.example.Shuffle",
            "mapreduce.job.encrypted-intermediate-data=true",
            "mapreduce.task.profile=true",
            "mapreduce.pipes.executable=bin/wordcount")) {
      Job job = engines.job(engines.millrace(setting), copying());

      assertThatThrownBy(job::submit)
          .isInstanceOf(InvalidJobConfException.class)
          .hasMessageContaining(setting);
      assertThat(engines.scratchFiles()).isEmpty();
    }
  }

  @Test
  public void tuningAndSettingsThatHadoopIgnoresChangeNothing() throws Exception {
    engines.assertAgree(
        copying(),
        "mapreduce.task.io.sort.factor=2",
        "mapreduce.map.memory.mb=99999",
        "mapreduce.job.ubertask.enable=true",
        "mapreduce.map.skip.maxrecords=1",
        "mapreduce.map.debug.script=missing.sh",
        "mapreduce.job.map.output.collector.class=org.apache.hadoop.mapred.nativetask.NativeMapOutputCollectorDelegator");
  }

  @Test
  public void stagedFilesStayOnlyWhenPreserved() throws Exception {
    assertThat(kept("mapreduce.task.files.preserve.failedtasks=true").resolve("job.xml")).exists();
    assertThat(kept("mapreduce.task.files.preserve.filepattern=^job_").resolve("job.split"))
        .exists();
    assertThat(kept("mapreduce.task.files.preserve.filepattern=other")).doesNotExist();
  }

  @Test
  public void anAttemptFindsHadoopsKeys() throws Exception {
    Probe.Action keys =
        task -> {
          Configuration conf = task.getConfiguration();
          return Stream.of(
                  "task.id",
                  "task.attempt.id",
                  "task.ismap",
                  "task.partition",
                  "job.id",
                  "job.maps",
                  "job.user.name",
                  "task.output.dir",
                  "job.skiprecords",
                  "map.input.file")
              .map(key -> key + "=" + conf.get("mapreduce." + key))
              .collect(Collectors.joining(" "))
              .replace(task.getJobID().toString().substring("job".length()), "")
              .replace(FileOutputFormat.getOutputPath(task).toString(), "OUTPUT");
        };

    assertThat(engines.assertAgree(Probe.of(engines, 2, keys)).lines().get(1))
        .contains("attempt_m_000001_0");
  }

  @Test
  public void anAttemptsDirectoriesExistAndAreRemovedAfterwards() throws Exception {
    Probe.Action scribble =
        task -> {
          Configuration conf = task.getConfiguration();
          Files.createFile(java.nio.file.Path.of(conf.get(MRConfig.LOCAL_DIR), "private"));
          Files.createFile(
              java.nio.file.Path.of(conf.get(MRJobConfig.JOB_LOCAL_DIR), "of-" + Probe.task(task)));
          return Probe.attempt(task);
        };

    assertThat(engines.run(engines.millrace(), Probe.of(engines, 2, scribble)).lines())
        .containsExactly("0", "0");
    assertThat(engines.scratchFiles()).isEmpty();
  }

  @Test
  public void aSecureSubmissionNeedsNoYarnPrincipalAndItsTasksGetTheTokens() throws Exception {
    Probe.Action renewer =
        task ->
            new String(
                UserGroupInformation.getCurrentUser()
                    .getCredentials()
                    .getToken(Issuing.SERVICE)
                    .getIdentifier(),
                UTF_8);
    Configuration conf =
        engines.millrace(
            "fs.issuing.impl=" + Issuing.class.getName(), "mapreduce.job.hdfs-servers=issuing:///");
    UserGroupInformation login = UserGroupInformation.getLoginUser();
    // Turning security on through the configuration would need a Kerberos realm.
    Field method = FieldUtils.getField(UserGroupInformation.class, "authenticationMethod", true);
    Object simple = method.get(null);
    method.set(null, UserGroupInformation.AuthenticationMethod.KERBEROS);
    try {
      assertThat(engines.run(conf, Probe.of(engines, 1, renewer)).lines())
          .containsExactly(login.getUserName());
    } finally {
      method.set(null, simple);
    }
  }

  private java.nio.file.Path kept(String setting) throws Exception {
    Job job = engines.job(engines.millrace(setting), copying());
    assertThat(job.waitForCompletion(false)).isTrue();
    return engines.file("scratch/millrace-" + job.getJobID());
  }

  private JobSetup copying() throws IOException {
    Path input = engines.write("input", "a\nb\n");
    return job -> FileInputFormat.addInputPath(job, input);
  }

  /** Issues tokens that hold their renewer's name. */
  public static class Issuing extends RawLocalFileSystem {
    static final Text SERVICE = new Text("issuing");

    @Override
    public String getCanonicalServiceName() {
      return SERVICE.toString();
    }

    @Override
    public Token<?> getDelegationToken(String renewer) {
      return new Token<>(renewer.getBytes(UTF_8), new byte[0], SERVICE, SERVICE);
    }
  }
}
