package io.millrace.tasktracker.sort;

import io.millrace.core.page.RecordCursor;
import io.millrace.core.task.Pulse;
import io.millrace.tasktracker.order.KeyOrder;
import io.millrace.tasktracker.order.SortKey;
import java.io.IOException;
import java.util.List;

/** Merges sorted cursors with a tree of losers. Of equal keys, the earlier cursor's comes first. */
final class MergeCursor extends RecordCursor {
  private final RecordCursor[] inputs;
  private final Pulse pulse;
  private final SortKey[] keys;
  private final boolean[] exhausted;

  /** The loser of the match at each inner node. Input i is the leaf at inputs.length + i. */
  private final int[] losers;

  private int winner = -1;

  MergeCursor(List<RecordCursor> cursors, KeyOrder order, Pulse pulse) {
    this.pulse = pulse;
    inputs = cursors.toArray(new RecordCursor[0]);
    keys = new SortKey[inputs.length];
    exhausted = new boolean[inputs.length];
    losers = new int[inputs.length];
    for (int i = 0; i < keys.length; i++) {
      keys[i] = order.newKey();
    }
  }

  @Override
  public boolean next() throws IOException {
    pulse.beat();
    if (winner < 0) {
      winner = playOut(1);
    } else {
      int candidate = winner;
      advance(candidate);
      for (int node = (inputs.length + candidate) / 2; node > 0; node /= 2) {
        int rival = losers[node];
        if (beats(rival, candidate)) {
          losers[node] = candidate;
          candidate = rival;
        }
      }
      winner = candidate;
    }
    moveTo(inputs[winner]);
    return !exhausted[winner];
  }

  private int playOut(int node) throws IOException {
    if (node >= inputs.length) {
      advance(node - inputs.length);
      return node - inputs.length;
    }
    int left = playOut(2 * node);
    int right = playOut(2 * node + 1);
    boolean leftWins = beats(left, right);
    losers[node] = leftWins ? right : left;
    return leftWins ? left : right;
  }

  private void advance(int input) throws IOException {
    RecordCursor cursor = inputs[input];
    if (cursor.next()) {
      keys[input].point(cursor.bytes(), cursor.keyOffset(), cursor.keyLength());
    } else {
      exhausted[input] = true;
    }
  }

  private boolean beats(int input, int rival) {
    if (exhausted[input] || exhausted[rival]) {
      return exhausted[rival];
    }
    int comparison = keys[input].compareWith(keys[rival]);
    return comparison < 0 || (comparison == 0 && input < rival);
  }
}
