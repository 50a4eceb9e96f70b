package io.millrace.mapreduce.workflow;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import io.millrace.tasktracker.isolation.TaskCode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.InvalidJobConfException;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.jspecify.annotations.Nullable;

/**
 * A workflow cut into pieces. The jobs of a piece are fused into one stage graph. The client needs
 * a directory's files to compute its splits, so every dependency that is not fused runs from one
 * piece to another.
 */
final class Plan {
  /** Producers first. */
  final List<WorkflowJob> jobs;

  /** Each with its producers first, and in an order in which they could run one by one. */
  final List<List<WorkflowJob>> pieces = new ArrayList<>();

  private final Map<WorkflowJob, Set<WorkflowJob>> pieceOf = new HashMap<>();

  Plan(List<Definition> definitions, List<Path> kept) throws IOException {
    jobs = JobOrder.connect(copies(definitions));
    for (Path directory : kept) {
      writerOf(directory).kept = true;
    }
    FusionRules rules = new FusionRules();
    Map<Dependency, String> obstacles = new HashMap<>();
    for (Dependency dependency : dependencies()) {
      String obstacle = dependency.isFused() ? rules.obstacle(dependency) : dependency.obstacle;
      if (obstacle != null) {
        obstacles.put(dependency, obstacle);
      }
    }
    do {
      fuseAllBut(obstacles);
    } while (protectPartFiles(obstacles));
    Set<Set<WorkflowJob>> listed = Sets.newIdentityHashSet();
    for (WorkflowJob job : jobs) {
      list(pieceOf(job), listed);
    }
  }

  /** The jobs outside a piece that must have completed before it starts. */
  static Set<WorkflowJob> producersOf(Collection<WorkflowJob> piece) {
    Set<WorkflowJob> producers = new LinkedHashSet<>();
    for (WorkflowJob job : piece) {
      for (Dependency dependency : job.incoming) {
        if (!piece.contains(dependency.producer)) {
          producers.add(dependency.producer);
        }
      }
    }
    return producers;
  }

  private static List<WorkflowJob> copies(List<Definition> definitions) throws IOException {
    Multiset<String> names = HashMultiset.create();
    for (Definition definition : definitions) {
      names.add(definition.conf().get(MRJobConfig.JOB_NAME, ""));
    }
    List<WorkflowJob> copies = new ArrayList<>();
    for (Definition definition : definitions) {
      String name = definition.conf().get(MRJobConfig.JOB_NAME, "");
      boolean telling = !name.isEmpty() && names.count(name) == 1;
      copies.add(
          new WorkflowJob(definition, telling ? name : (name + " #" + (copies.size() + 1)).trim()));
    }
    return copies;
  }

  private WorkflowJob writerOf(Path directory) throws IOException {
    for (WorkflowJob job : jobs) {
      if (PathPatterns.qualify(directory, job.conf).equals(job.output)) {
        return job;
      }
    }
    throw new InvalidJobConfException(
        "Cannot keep " + directory + ", which is the output directory of no job in the workflow");
  }

  private List<Dependency> dependencies() {
    return jobs.stream().flatMap(job -> job.incoming.stream()).toList();
  }

  private void fuseAllBut(Map<Dependency, String> obstacles) {
    for (WorkflowJob job : jobs) {
      pieceOf.put(job, Set.of(job));
    }
    List<Dependency> all = dependencies();
    for (Dependency dependency : all) {
      dependency.obstacle = obstacles.get(dependency);
    }
    for (Dependency link : all) {
      Set<WorkflowJob> from = pieceOf(link.producer);
      Set<WorkflowJob> to = pieceOf(link.consumer);
      if (link.isFused() && !from.contains(link.consumer)) {
        Set<WorkflowJob> joined = new HashSet<>(from);
        joined.addAll(to);
        link.obstacle = whyApart(joined);
        if (link.isFused()) {
          joined.forEach(job -> pieceOf.put(job, joined));
        }
      }
    }
  }

  private @Nullable String whyApart(Set<WorkflowJob> piece) {
    for (WorkflowJob job : inOrder(piece)) {
      for (Dependency dependency : job.incoming) {
        if (piece.contains(dependency.producer) && !dependency.isFused()) {
          return job + " has to wait for the end of " + dependency.producer + " anyway";
        }
      }
    }
    for (WorkflowJob outside : producersOf(piece)) {
      if (waitsFor(outside, piece, new HashSet<>())) {
        return outside + " has to run in between";
      }
    }
    for (WorkflowJob job : inOrder(piece)) {
      String field = sharedStatic(job, requireNonNull(job.reduceCode), piece, new HashSet<>());
      if (field != null) {
        return "two halves of one task would share the static field " + field;
      }
    }
    return null;
  }

  private boolean waitsFor(WorkflowJob job, Set<WorkflowJob> piece, Set<WorkflowJob> seen) {
    if (piece.contains(job)) {
      return true;
    }
    if (seen.contains(job)) {
      return false;
    }
    seen.addAll(pieceOf(job));
    return producersOf(pieceOf(job)).stream().anyMatch(other -> waitsFor(other, piece, seen));
  }

  /** Looks at the code that makes a job's output, and at all that would run in the same task. */
  private static @Nullable String sharedStatic(
      WorkflowJob job, TaskCode code, Set<WorkflowJob> piece, Set<String> taken) {
    String field = take(code, taken);
    for (Dependency link : job.fusedOutputs()) {
      WorkflowJob next = link.consumer;
      if (field == null && piece.contains(next)) {
        TaskCode mapper = requireNonNull(next.mapCode);
        field = next.isMapOnly() ? sharedStatic(next, mapper, piece, taken) : take(mapper, taken);
      }
    }
    return field;
  }

  private static @Nullable String take(TaskCode code, Set<String> taken) {
    for (String field : code.mutableStatics()) {
      if (!taken.add(field)) {
        return field;
      }
    }
    return null;
  }

  /** Finds one more map-only job whose files would show that it was fused, if there is any. */
  private boolean protectPartFiles(Map<Dependency, String> obstacles) {
    for (WorkflowJob job : Lists.reverse(jobs)) {
      if (job.isMapOnly() && job.writesOutput() && !job.fusedInputs().isEmpty()) {
        for (Dependency link : job.fusedInputs()) {
          obstacles.put(
              link, job + " has no reducers, so its part files follow its input's splits");
        }
        return true;
      }
    }
    return false;
  }

  private void list(Set<WorkflowJob> piece, Set<Set<WorkflowJob>> listed) {
    if (listed.add(piece)) {
      List<WorkflowJob> members = inOrder(piece);
      for (WorkflowJob producer : producersOf(members)) {
        list(pieceOf(producer), listed);
      }
      pieces.add(members);
    }
  }

  private List<WorkflowJob> inOrder(Set<WorkflowJob> piece) {
    return jobs.stream().filter(piece::contains).toList();
  }

  private Set<WorkflowJob> pieceOf(WorkflowJob job) {
    return requireNonNull(pieceOf.get(job));
  }
}
