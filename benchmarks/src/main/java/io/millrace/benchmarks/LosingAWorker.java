package io.millrace.benchmarks;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.millrace.benchmarks.workload.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.DoubleSupplier;

/** A client whose cluster has a worker replaced halfway through the time of an undisturbed run. */
record LosingAWorker(Millrace client, TwoWorkers cluster, DoubleSupplier undisturbedSeconds)
    implements Engine {
  @Override
  public String name() {
    return "disturbed";
  }

  @Override
  public Role role() {
    return client.role();
  }

  @Override
  public boolean runs(Program program) {
    return client.runs(program);
  }

  @Override
  public List<String> command(Program program, Path input, Path output) {
    return client.command(program, input, output);
  }

  @Override
  public Measurement measure(List<String> command, Path directory, Path log)
      throws IOException, InterruptedException {
    ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    try {
      Future<?> replacement =
          timer.schedule(
              () -> {
                cluster.replaceOne();
                return true;
              },
              Math.round(undisturbedSeconds.getAsDouble() * 1000 / 2),
              MILLISECONDS);
      Measurement run = client.measure(command, directory, log);
      replacement.get();
      return run;
    } catch (ExecutionException e) {
      throw new IOException(e.getMessage(), e);
    } finally {
      timer.shutdown();
    }
  }
}
