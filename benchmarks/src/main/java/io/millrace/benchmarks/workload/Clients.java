package io.millrace.benchmarks.workload;

import io.millrace.benchmarks.workload.Program.JobJar;
import java.nio.file.Path;
import java.util.List;

/** Workloads of third-party clients, with the jobs and scripts of {@code clients/jobs}. */
final class Clients {
  private final Path sources;
  private final Path jars;

  Clients(Path module) {
    sources = module.resolve("src/main");
    jars = module.resolve("target");
  }

  Workload streaming(Input text) {
    String script = sources.resolve("scripts/words.py").toString();
    return new Workload(
        "streaming",
        text,
        new JobJar(
            jars.resolve("hadoop-streaming.jar"),
            "",
            List.of(),
            (in, out) ->
                List.of(
                    "-files",
                    script,
                    "-mapper",
                    "python3 words.py map",
                    "-reducer",
                    "python3 words.py reduce",
                    "-input",
                    in.toString(),
                    "-output",
                    out.toString())),
        ExactAnswer::read);
  }

  Workload distCp(Input files) {
    return new Workload(
        "distcp", files, new JobJar(jars.resolve("hadoop-distcp.jar"), ""), ExactAnswer::readCopy);
  }

  Workload pig(Input visits) {
    String udf = "udf=" + jars.resolve("jobs-pig-udf.jar");
    String script = sources.resolve("scripts/visits.pig").toString();
    return new Workload(
        "pig",
        visits,
        new JobJar(
            jars.resolve("pig.jar"),
            "",
            List.of(sources.resolve("conf"), jars.resolve("pig-lib/*")),
            (in, out) ->
                List.of(
                    "-x", "mapreduce", "-p", "in=" + in, "-p", "out=" + out, "-p", udf, script)),
        ExactAnswer::readJoined);
  }

  /** A job whose jar and package are named after its client. */
  Workload job(String client, String mainClass, Input visits) {
    Path jar = jars.resolve("jobs-" + client + ".jar");
    String main = "io.millrace.clients." + client + "." + mainClass;
    return new Workload(client, visits, new JobJar(jar, main), ExactAnswer::read);
  }
}
