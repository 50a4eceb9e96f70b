package io.millrace.benchmarks.jobs;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.io.Writable;

/**
 * A rank and the vertices linked to. With no links it also serves as a share of rank in transit.
 */
public final class Vertex implements Writable {
  static final int[] NO_LINKS = {};

  private double rank;
  private int[] links = NO_LINKS;

  public double rank() {
    return rank;
  }

  public int[] links() {
    return links;
  }

  public void set(double rank, int[] links) {
    this.rank = rank;
    this.links = links;
  }

  @Override
  public void write(DataOutput out) throws IOException {
    out.writeDouble(rank);
    out.writeInt(links.length);
    for (int link : links) {
      out.writeInt(link);
    }
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    rank = in.readDouble();
    links = new int[in.readInt()];
    for (int i = 0; i < links.length; i++) {
      links[i] = in.readInt();
    }
  }
}
