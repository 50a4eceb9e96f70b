package io.millrace.dataflow.internal.group;

import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.Erased;
import io.millrace.dataflow.internal.step.Outlet;
import java.io.IOException;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * The values that a user's function gets, which it may read only until it returns. A failure to
 * read them counts even if the function catches it.
 */
final class LentValues implements Iterable<Object> {
  private final @Nullable ValueBuffer buffer;
  private final Outlet<?> outlet;
  private @Nullable ValueReader unreadStream;
  private boolean returned;

  /** Can be read once. */
  LentValues(ValueReader stream, Outlet<?> outlet) {
    this.outlet = outlet;
    unreadStream = stream;
    buffer = null;
  }

  /** Can be read any number of times, also at once. */
  LentValues(ValueBuffer buffer, Outlet<?> outlet) {
    this.outlet = outlet;
    this.buffer = buffer;
  }

  void takeBack() {
    returned = true;
  }

  @Override
  public Iterator<Object> iterator() {
    checkLent();
    ValueReader reader = buffer != null ? buffer.read() : unreadStream;
    if (reader == null) {
      throw new DataflowException(
          "The values of a group are streamed, so they can be read only once. To read them"
              + " again, copy them into a list, or use cogroup");
    }
    unreadStream = null;
    return new Pass(reader);
  }

  private void checkLent() {
    if (returned) {
      throw new DataflowException(
          "Values were read after the function that received them had returned. To keep them,"
              + " copy them into a list");
    }
  }

  private final class Pass implements Iterator<Object> {
    private final ValueReader reader;

    Pass(ValueReader reader) {
      this.reader = reader;
    }

    @Override
    public boolean hasNext() {
      checkLent();
      try {
        return reader.hasValue();
      } catch (IOException | RuntimeException | Error e) {
        throw outlet.unwind(e);
      }
    }

    @Override
    public Object next() {
      if (!hasNext()) {
        throw new NoSuchElementException("All values have been read");
      }
      try {
        return Erased.cast(reader.readValue());
      } catch (IOException | RuntimeException | Error e) {
        throw outlet.unwind(e);
      }
    }
  }
}
