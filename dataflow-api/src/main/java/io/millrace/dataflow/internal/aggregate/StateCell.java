package io.millrace.dataflow.internal.aggregate;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The part of a state that holds a user's value. Numbers and records of primitives are kept as
 * bits: a function makes a new one at each update, and the collector would have to move them all.
 */
final class StateCell {
  private static final byte UNSET = 0;
  private static final byte LONG = 1;
  private static final byte DOUBLE = 2;
  private static final byte INT = 3;
  private static final byte FLAT_RECORD = 4;
  private static final byte OBJECT = 5;

  private static final int UPDATES_A_SAMPLE = 64;
  private static final int CACHED_BYTES = 128 << 10;

  private final Workspace workspace;
  private final ValueForm form;
  private final FlatRecords flatRecords;
  private final ObjectCell<Object> object;
  private final int kindAt;

  /** A number's bits, a flat record's place, or how often an object was updated. */
  private final LongCell word;

  @SuppressWarnings("unused") // Keeps the compiler from removing the loads that fill the cache.
  private long fetched;

  StateCell(Workspace workspace, ValueForm form) {
    this.workspace = workspace;
    this.form = form;
    flatRecords = new FlatRecords(workspace);
    kindAt = workspace.claim(1);
    word = new LongCell(workspace);
    object = new ObjectCell<>(workspace);
  }

  boolean isSet(byte[] page, int record) {
    return page[record + kindAt] != UNSET;
  }

  /** The value of a cell that is set. */
  @Nullable Object get(byte[] page, int record) throws IOException {
    long bits = word.get(page, record);
    return switch (page[record + kindAt]) {
      case LONG -> Long.valueOf(bits);
      case DOUBLE -> Double.valueOf(Double.longBitsToDouble(bits));
      case INT -> Integer.valueOf((int) bits);
      case FLAT_RECORD -> flatRecords.get((int) bits);
      default -> object.get(page, record);
    };
  }

  /**
   * A cell whose value changes its kind keeps objects from then on, so that nothing is orphaned.
   */
  void set(byte[] page, int record, @Nullable Object value) throws IOException {
    byte held = page[record + kindAt];
    byte kind = held == OBJECT ? OBJECT : kindOf(value);
    if (value == null || kind == OBJECT || (held != kind && held != UNSET)) {
      setObject(page, record, value);
      return;
    }
    page[record + kindAt] = kind;
    if (kind == FLAT_RECORD) {
      if (held == UNSET) {
        word.set(page, record, flatRecords.newPlace());
      }
      flatRecords.set((int) word.get(page, record), value);
    } else {
      Number number = (Number) value;
      long bits =
          kind == DOUBLE ? Double.doubleToRawLongBits(number.doubleValue()) : number.longValue();
      word.set(page, record, bits);
    }
  }

  /** Brings the estimate of an object's size up to date. */
  void weigh(byte[] page, int record) {
    if (page[record + kindAt] == OBJECT) {
      object.setSize(page, record, HeapValues.sizeOf(object.get(page, record), form));
    }
  }

  /** Touches the values of a batch's groups in one tight loop, so that cache misses overlap. */
  void prefetch(Rows rows) {
    if (workspace.objectBytes() < CACHED_BYTES) {
      return;
    }
    long sum = 0;
    for (int row = 0; row < rows.count; row++) {
      byte[] page = rows.page(row);
      int record = rows.record(row);
      if (page[record + kindAt] == FLAT_RECORD) {
        sum += workspace.words()[(int) word.get(page, record)];
      } else if (page[record + kindAt] == OBJECT) {
        sum += object.get(page, record) instanceof Record ? 1 : 0;
      }
    }
    fetched = sum;
  }

  private byte kindOf(@Nullable Object value) {
    if (value instanceof Long) {
      return LONG;
    } else if (value instanceof Double) {
      return DOUBLE;
    } else if (value instanceof Integer) {
      return INT;
    }
    return value != null && flatRecords.canHold(value) ? FLAT_RECORD : OBJECT;
  }

  /**
   * Weighs the object after 1, 2, 4 and so on updates, and then at even steps. These are longer for
   * a large one, which may have to be encoded to be weighed.
   */
  private void setObject(byte[] page, int record, @Nullable Object value) {
    long updates = page[record + kindAt] == OBJECT ? word.get(page, record) + 1 : 1;
    page[record + kindAt] = OBJECT;
    word.set(page, record, updates);
    object.set(page, record, value);
    long step = Math.min(updates, UPDATES_A_SAMPLE + (object.size(page, record) >> 12));
    if ((updates & (Long.highestOneBit(step) - 1)) == 0) {
      weigh(page, record);
    }
  }
}
