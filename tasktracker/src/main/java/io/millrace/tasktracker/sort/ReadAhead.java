package io.millrace.tasktracker.sort;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.millrace.core.bytes.ByteSink;
import io.millrace.core.page.RecordCursor;
import io.millrace.core.page.Records;
import io.millrace.core.task.IdleCores;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * While a core is idle, lets it gather or merge the next block of records. Otherwise the source is
 * read directly. The source must not run the user's code, nor have records that stand for copies.
 */
final class ReadAhead extends RecordCursor implements AutoCloseable {
  private static final int RECORDS_BETWEEN_TRIES = 4096;

  private final RecordCursor source;
  private final IdleCores cores;
  private final int blockSize;
  private ByteSink block = new ByteSink(0);
  private ByteSink nextBlock = new ByteSink(0);

  /** Fills the next block, and says whether the source may have more. */
  private @Nullable FutureTask<Boolean> filling;

  private int offset;
  private int blockEnd;
  private int directReads = RECORDS_BETWEEN_TRIES;
  private boolean sourceHasMore = true;

  ReadAhead(RecordCursor source, IdleCores cores, int blockSize) {
    this.source = source;
    this.cores = cores;
    this.blockSize = blockSize;
  }

  @Override
  public boolean next() throws IOException {
    if (directReads == 0 && offset == blockEnd && !plan()) {
      return false;
    }
    if (directReads == 0) {
      offset = moveTo(block.array(), offset);
      return true;
    }
    directReads--;
    if (!source.next()) {
      directReads = 0;
      sourceHasMore = false;
      return false;
    }
    moveTo(source);
    return true;
  }

  /** Returns once no other core is using the source. */
  @Override
  public void close() {
    try {
      if (filling != null) {
        Uninterruptibles.getUninterruptibly(filling);
      }
    } catch (ExecutionException e) {
      // Nobody wants the records that could not be read.
    }
  }

  /** Arranges for a block or for direct reads, unless the source is exhausted. */
  private boolean plan() throws IOException {
    if (filling == null) {
      tryToFill();
    }
    if (filling == null) {
      directReads = sourceHasMore ? RECORDS_BETWEEN_TRIES : 0;
      return sourceHasMore;
    }
    sourceHasMore = await(filling);
    filling = null;
    ByteSink filled = nextBlock;
    nextBlock = block;
    block = filled;
    offset = 0;
    blockEnd = filled.length();
    tryToFill();
    return blockEnd > 0;
  }

  private void tryToFill() {
    ByteSink target = nextBlock;
    FutureTask<Boolean> task = new FutureTask<>(() -> fill(target));
    if (sourceHasMore && cores.tryRun(task)) {
      filling = task;
    }
  }

  private boolean fill(ByteSink target) throws IOException {
    target.truncate(0);
    while (target.length() < blockSize) {
      if (!source.next()) {
        return false;
      }
      int at = target.claim(Records.size(source.keyLength(), source.valueLength()));
      Records.write(
          target.array(),
          at,
          source.bytes(),
          source.keyOffset(),
          source.keyLength(),
          source.valueLength());
    }
    return true;
  }

  private static boolean await(FutureTask<Boolean> task) throws IOException {
    try {
      return Objects.requireNonNull(Uninterruptibles.getUninterruptibly(task));
    } catch (ExecutionException e) {
      Throwable cause = Objects.requireNonNull(e.getCause());
      Throwables.throwIfUnchecked(cause);
      throw (IOException) cause;
    }
  }
}
