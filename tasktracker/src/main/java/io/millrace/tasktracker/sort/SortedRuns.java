package io.millrace.tasktracker.sort;

import io.millrace.core.page.RecordCursor;
import io.millrace.core.task.PageLease;
import io.millrace.core.task.Pulse;
import io.millrace.core.task.TaskContext;
import io.millrace.core.task.TaskMemory;
import io.millrace.tasktracker.order.KeyOrder;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Sorted runs of stored pages, to be read as one. */
public final class SortedRuns {
  private final TaskContext context;
  private final KeyOrder order;
  private List<Run> runs = new ArrayList<>();
  private List<Run> beingRead = List.of();

  public SortedRuns(TaskContext context, KeyOrder order) {
    this.context = context;
    this.order = order;
  }

  public boolean isEmpty() {
    return runs.isEmpty();
  }

  /** Adds a page to the latest run, or starts a run with it. */
  public void add(PageLease page) {
    if (page.startsRun()) {
      runs.add(new Run(context.pulse()));
    }
    Run run = runs.get(runs.size() - 1);
    run.pages.add(page);
    run.largestPage = Math.max(run.largestPage, page.length());
  }

  /** Stores what a sorted cursor has left as a run. */
  public void add(RecordCursor sorted) throws IOException {
    TaskMemory memory = context.memory();
    PageWriter writer = new PageWriter(memory, memory.pageSize(), page -> add(memory.store(page)));
    writer.writeAll(sorted);
    writer.endRun();
  }

  /**
   * Reads and uses up all runs. If a page of each is more than fits, neighbours are merged first.
   *
   * @param latest sorted records that came after those of every run, if there are any
   */
  public RecordCursor merge(@Nullable RecordCursor latest, long memoryLimit) throws IOException {
    while (runs.size() > 2 && fittingRuns(runs, 0, memoryLimit) < runs.size()) {
      List<Run> shorter = runs;
      runs = new ArrayList<>();
      for (int first = 0, count; first < shorter.size(); first += count) {
        count = fittingRuns(shorter, first, memoryLimit);
        if (count == 1) {
          runs.add(shorter.get(first));
        } else {
          add(open(shorter.subList(first, first + count), null));
        }
      }
    }
    beingRead = runs;
    runs = new ArrayList<>();
    return open(beingRead, latest);
  }

  /** Gives up the pages that have not been read, which ends the cursor of the latest merge. */
  void discard() {
    runs.addAll(beingRead);
    for (Run run : runs) {
      run.records.close();
      run.pages.forEach(PageLease::release);
    }
    runs.clear();
    beingRead = List.of();
  }

  /** How many runs from {@code first} on can be read at once; two if there are two. */
  private static int fittingRuns(List<Run> runs, int first, long memoryLimit) {
    long bytes = 0;
    for (int next = first; next < runs.size(); next++) {
      bytes += runs.get(next).largestPage;
      if (bytes > memoryLimit && next - first >= 2) {
        return next - first;
      }
    }
    return runs.size() - first;
  }

  private RecordCursor open(List<Run> merged, @Nullable RecordCursor latest) {
    List<RecordCursor> cursors = new ArrayList<>();
    for (Run run : merged) {
      cursors.add(run.records);
    }
    if (latest != null) {
      cursors.add(latest);
    }
    return switch (cursors.size()) {
      case 0 -> new PageCursor(() -> null, context.pulse());
      case 1 -> cursors.get(0);
      default -> new MergeCursor(cursors, order, context.pulse());
    };
  }

  private static final class Run {
    final Queue<PageLease> pages = new ArrayDeque<>(4);
    final PageCursor records;
    int largestPage;

    Run(Pulse pulse) {
      records = new PageCursor(pages::poll, pulse);
    }
  }
}
