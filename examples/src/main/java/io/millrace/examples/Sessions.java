package io.millrace.examples;

import io.millrace.dataflow.Dataflow;
import io.millrace.dataflow.Dataset;
import io.millrace.dataflow.Order;
import io.millrace.dataflow.Write;
import io.millrace.dataflow.function.Emitter;
import io.millrace.dataflow.io.Csv;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;

/**
 * Cuts each user's events into sessions, wherever more than 30 minutes pass between two. The output
 * has a line for each session with the user, its first and last time, and its number of events.
 */
public final class Sessions extends DataflowTool {
  static final String USAGE =
      """
      sessions [-Dkey=value...] [--explain] LOG OUT
          Finds users' sessions. LOG is CSV with the columns user and time, in UTC by default.""";

  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(30);

  record Event(String user, Instant time) {
    Event {
      if (user == null || user.isBlank() || time == null) {
        throw new IllegalArgumentException("an event needs a user and a time");
      }
    }
  }

  private record Session(String user, Instant start, Instant end, long events) {
    Session extendedTo(Instant time) {
      return new Session(user, start, time, events + 1);
    }
  }

  Sessions() {
    super(USAGE);
  }

  @Override
  protected Write build(Dataflow flow, List<String> arguments, String out) {
    Dataset<Session> sessions =
        flow.read(Csv.of(Event.class).trimSpaces().zone(ZoneOffset.UTC).from(arguments.get(0)))
            .keyBy(Event::user, Event::time)
            .flatMapGroups(Order.natural(), Sessions::cut)
            .values();
    return tabSeparated(sessions, Session.class, out);
  }

  /** The times are streamed in order, so a user may have more than fit in memory. */
  private static void cut(String user, Iterable<Instant> times, Emitter<Session> sessions) {
    Session open = null;
    for (Instant time : times) {
      if (open != null && time.isAfter(open.end().plus(LONGEST_PAUSE))) {
        sessions.emit(open);
        open = null;
      }
      open = open == null ? new Session(user, time, time, 1) : open.extendedTo(time);
    }
    if (open != null) {
      sessions.emit(open);
    }
  }

  public static void main(String[] args) {
    System.exit(new Sessions().run(args));
  }
}
