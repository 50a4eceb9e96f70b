package io.millrace.mapreduce.workflow.fused;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.graph.Payload;
import io.millrace.mapreduce.task.HadoopIds;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * One job's share of a fused task: its map or its reduce.
 *
 * @param stage {@link HadoopIds#MAP_STAGE} or {@link HadoopIds#REDUCE_STAGE}
 * @param firstTask the number that the job gives to task 0 of the fused stage
 * @param edges those of the whole graph that stand for the job's shuffle here
 * @param successors the maps that take the job's output
 */
public record Half(
    Member job,
    int stage,
    int firstTask,
    Intake intake,
    List<Integer> edges,
    List<Half> successors) {

  /** How records reach a half. */
  public enum Intake {
    /** From a split or a shuffle, as in a job that runs alone. */
    OWN,
    /** As if through a sequence file. */
    RECORDS,
    /** The same, and the mapper would only pass them on. */
    RECORDS_UNCHANGED,
    /** As if through a text file, line by line. */
    LINES,
    /** The same, with each line cut into a key and a value. */
    KEYED_LINES
  }

  public static Payload toPayload(List<Half> halves) throws IOException {
    ByteSink out = new ByteSink(4096);
    write(halves, out);
    return Payload.of(Arrays.copyOf(out.array(), out.length()));
  }

  /** How many halves run in a task that starts with this one. */
  int count() {
    int count = 1;
    for (Half successor : successors) {
      count += successor.count();
    }
    return count;
  }

  private static void write(List<Half> halves, DataOutput out) throws IOException {
    out.writeInt(halves.size());
    for (Half half : halves) {
      half.job.write(out);
      out.writeInt(half.stage);
      out.writeInt(half.firstTask);
      out.writeUTF(half.intake.name());
      out.writeInt(half.edges.size());
      for (int edge : half.edges) {
        out.writeInt(edge);
      }
      write(half.successors, out);
    }
  }

  static List<Half> read(DataInput in) throws IOException {
    List<Half> halves = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      Member job = Member.read(in);
      int stage = in.readInt();
      int firstTask = in.readInt();
      Intake intake = Intake.valueOf(in.readUTF());
      List<Integer> edges = new ArrayList<>();
      for (int count = in.readInt(); count > 0; count--) {
        edges.add(in.readInt());
      }
      halves.add(new Half(job, stage, firstTask, intake, edges, read(in)));
    }
    return halves;
  }
}
