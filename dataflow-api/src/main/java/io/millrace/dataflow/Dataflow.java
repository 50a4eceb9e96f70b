package io.millrace.dataflow;

import io.millrace.dataflow.function.PairFunction;
import io.millrace.dataflow.internal.node.SourceNode;
import io.millrace.dataflow.internal.plan.Site;
import io.millrace.dataflow.internal.session.Actions;
import io.millrace.dataflow.internal.session.Session;
import io.millrace.dataflow.internal.ship.CallerClasses;
import io.millrace.dataflow.internal.ship.Trial;
import io.millrace.dataflow.internal.source.Listed;
import io.millrace.dataflow.internal.source.Numbers;
import io.millrace.dataflow.io.Lines;
import io.millrace.dataflow.io.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.GenericOptionsParser;

/**
 * Makes datasets and runs their actions, one at a time, as stages of one job. Closing it ends that
 * job and drops its caches.
 *
 * <pre>{@code
 * try (Dataflow flow = Dataflow.create()) {
 *   flow.readLines("in")
 *       .flatMap(line -> List.of(line.split(" ")))
 *       .keyBy(word -> word)
 *       .count()
 *       .map((word, count) -> word + "\t" + count)
 *       .writeLines("out");
 * }
 * }</pre>
 */
public final class Dataflow implements AutoCloseable {
  private static final AtomicLong ACCUMULATORS = new AtomicLong();

  final Session session;
  private final List<String> arguments;

  private Dataflow(Configuration conf, List<String> arguments) {
    session = new Session(CallerClasses.visibleIn(conf));
    this.arguments = arguments;
  }

  /** With Hadoop's configuration files, and any {@code millrace.*} system properties. */
  public static Dataflow create() {
    return create(defaults());
  }

  /** With a copy of this configuration. */
  public static Dataflow create(Configuration conf) {
    return new Dataflow(conf, List.of());
  }

  /**
   * As {@link #create()}, and with the generic options ({@code -Dkey=value}, {@code -conf}, {@code
   * -fs}, {@code -libjars}) at the start of a command line. The rest are the {@link #arguments}.
   */
  public static Dataflow create(String[] commandLine) {
    Configuration conf = defaults();
    if (commandLine.length == 0 || !commandLine[0].startsWith("-")) {
      return new Dataflow(conf, List.of(commandLine));
    }
    try {
      return new Dataflow(
          conf, List.of(new GenericOptionsParser(conf, commandLine).getRemainingArgs()));
    } catch (IOException e) {
      throw new DataflowException(String.valueOf(e.getMessage()), e);
    }
  }

  private static Configuration defaults() {
    Configuration conf = new Configuration();
    for (String key : System.getProperties().stringPropertyNames()) {
      if (key.startsWith("millrace.")) {
        conf.set(key, System.getProperty(key));
      }
    }
    return conf;
  }

  /** What the command line held after its generic options. */
  public List<String> arguments() {
    return arguments;
  }

  /** A copy of the settings in force. */
  public Configuration configuration() {
    return new Configuration(session.configuration());
  }

  /** A row that does not parse fails the action that reads it. */
  public <T> Dataset<T> read(Source<T> source) {
    Site site = Site.here();
    Trial.of(source, site);
    session.noteSource(source.describe());
    return new Dataset<>(this, new SourceNode(site, source, null));
  }

  /** A row that does not parse is set aside. */
  public <T> Dataset<T> read(Source<T> source, Rejects rejects) {
    Site site = Site.here();
    Trial.of(source, site);
    session.noteSource(source.describe());
    return new Dataset<>(this, new SourceNode(site, source, rejects.take()));
  }

  /** The lines of UTF-8 files, directories or globs. */
  public Dataset<String> readLines(String... paths) {
    return read(Lines.utf8().from(paths));
  }

  /** A copy of the elements as they are now. */
  public <T> Dataset<T> from(Collection<? extends T> elements) {
    Source<T> source = new Listed<>(elements, session.types().newCodec());
    return new Dataset<>(this, new SourceNode(Site.here(), source, null));
  }

  @SafeVarargs
  @SuppressWarnings("varargs") // The array is only read.
  public final <T> Dataset<T> of(T... elements) {
    return from(Arrays.asList(elements));
  }

  /** The numbers from {@code from} up to, but without, {@code to}. */
  public Dataset<Long> range(long from, long to) {
    return read(new Numbers(from, to));
  }

  /**
   * Runs several writes as one action, so that what they share is computed once. None is committed
   * until all are written.
   */
  public void run(Write... writes) {
    List<Actions.Target> targets = targets(writes);
    session.run(action -> Actions.write(action, targets));
  }

  /** How {@link #run} would go, from the sizes of the input files. Runs nothing. */
  public Plan explain(Write... writes) {
    List<Actions.Target> targets = targets(writes);
    return new Plan(session.explain(action -> Actions.write(action, targets)));
  }

  /** How the last action really went, with the sizes that decided it. */
  public Plan lastRun() {
    return new Plan(session.lastRun());
  }

  public Counter counter() {
    Counter counter = new Counter(Long.toString(ACCUMULATORS.incrementAndGet()));
    session.register(counter.sum);
    return counter;
  }

  /** The function must be associative and commutative. */
  public <T> Accumulator<T> accumulator(PairFunction<T, T, T> merge) {
    Trial.of(merge, Site.here());
    Accumulator<T> accumulator =
        new Accumulator<>(Long.toString(ACCUMULATORS.incrementAndGet()), merge);
    session.register(accumulator.merged);
    return accumulator;
  }

  /** For a value that is large, or not Serializable. It may be of any type that a dataset holds. */
  public <T> Broadcast<T> broadcast(T value) {
    return new Broadcast<>(Objects.requireNonNull(value), session.types().newCodec());
  }

  /** Takes a file from any Hadoop file system to the tasks whose functions capture the result. */
  public ShippedFile ship(String file) {
    try {
      Path path = new Path(file);
      FileSystem files = path.getFileSystem(session.configuration());
      if (!files.getFileStatus(path).isFile()) {
        throw new DataflowException("Only a file can be shipped, and " + file + " is none");
      }
      return new ShippedFile(files, path);
    } catch (IOException e) {
      throw new DataflowException(String.valueOf(e.getMessage()), e);
    }
  }

  @Override
  public void close() {
    session.close();
  }

  void checkSame(Dataflow other) {
    if (other != this) {
      throw new DataflowException(Site.here() + " mixes datasets of two Dataflows");
    }
  }

  private List<Actions.Target> targets(Write... writes) {
    List<Actions.Target> targets = new ArrayList<>();
    for (Write write : writes) {
      checkSame(write.flow);
      targets.add(write.target);
    }
    return targets;
  }
}
