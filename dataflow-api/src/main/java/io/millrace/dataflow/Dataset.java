package io.millrace.dataflow;

import static com.google.common.base.Preconditions.checkArgument;

import io.millrace.dataflow.function.Condition;
import io.millrace.dataflow.function.EmitFunction;
import io.millrace.dataflow.function.Emitter;
import io.millrace.dataflow.function.MapFunction;
import io.millrace.dataflow.function.PairFunction;
import io.millrace.dataflow.internal.Erased;
import io.millrace.dataflow.internal.aggregate.Aggregation;
import io.millrace.dataflow.internal.explain.RowTable;
import io.millrace.dataflow.internal.node.AggregateNode;
import io.millrace.dataflow.internal.node.CacheNode;
import io.millrace.dataflow.internal.node.FirstNode;
import io.millrace.dataflow.internal.node.LocalSortNode;
import io.millrace.dataflow.internal.node.LoopNode;
import io.millrace.dataflow.internal.node.LoopVariable;
import io.millrace.dataflow.internal.node.Narrow;
import io.millrace.dataflow.internal.node.RepartitionNode;
import io.millrace.dataflow.internal.node.RepartitionNode.Way;
import io.millrace.dataflow.internal.node.SideNode;
import io.millrace.dataflow.internal.node.SortNode;
import io.millrace.dataflow.internal.node.StepNode;
import io.millrace.dataflow.internal.node.UnionNode;
import io.millrace.dataflow.internal.plan.Declared;
import io.millrace.dataflow.internal.plan.Node;
import io.millrace.dataflow.internal.plan.Site;
import io.millrace.dataflow.internal.session.Actions;
import io.millrace.dataflow.internal.step.Step;
import io.millrace.dataflow.io.Lines;
import io.millrace.dataflow.io.Sink;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Elements in partitions, described but not yet computed. Operators return a new dataset and run
 * nothing; actions, such as {@link #write} and {@link #collect}, run what they need.
 */
public final class Dataset<T> {
  private static final int SHOWN_ROWS = 20;

  private final Dataflow flow;
  private final Node node;

  Dataset(Dataflow flow, Node node) {
    this.flow = flow;
    this.node = node;
  }

  public <R> Dataset<R> map(MapFunction<? super T, R> function) {
    return next(Narrow.map(node, function));
  }

  public <R> Dataset<R> flatMap(MapFunction<? super T, ? extends Iterable<R>> function) {
    return next(Narrow.flatten(Narrow.map(node, function)));
  }

  /** As {@link #flatMap}, for a function that returns a stream. Each stream is closed. */
  public <R> Dataset<R> flatMapStream(MapFunction<? super T, ? extends Stream<R>> function) {
    Objects.requireNonNull(function, "An operator's argument is null");
    return mapMulti(
        (T element, Emitter<R> out) -> {
          try (Stream<R> results = function.apply(element)) {
            Objects.requireNonNull(results, "The function of flatMapStream has returned null");
            // Unlike forEach, this stays on the task's thread even if the stream is parallel.
            for (Iterator<R> each = results.iterator(); each.hasNext(); ) {
              out.emit(each.next());
            }
          }
        });
  }

  /** As {@link #flatMap}, with no collection for each element. */
  public <R> Dataset<R> mapMulti(EmitFunction<? super T, R> function) {
    return next(Narrow.emit(node, function));
  }

  public Dataset<T> filter(Condition<? super T> condition) {
    return next(Narrow.filter(node, condition));
  }

  /** Calls a function once for each partition, as is right for costly set-up. */
  public <R> Dataset<R> mapPartitions(EmitFunction<Iterable<T>, R> function) {
    return next(Narrow.partitions(node, function));
  }

  /** Maps each element with all of another dataset at hand, which must fit in a task's heap. */
  public <S, R> Dataset<R> mapWith(Dataset<S> side, PairFunction<? super T, List<S>, R> function) {
    flow.checkSame(side.flow);
    return next(new SideNode(Site.here(), node, side.node, function));
  }

  /** Applies a piece of program, so that it can stand in a chain of calls. */
  public <R> R apply(Function<? super Dataset<T>, R> piece) {
    return piece.apply(this);
  }

  /** All elements of both, duplicates included. */
  public Dataset<T> union(Dataset<? extends T> other) {
    flow.checkSame(other.flow);
    return next(new UnionNode(Site.here(), node, other.node));
  }

  /** One of each set of elements that are equal as keys. */
  public Dataset<T> distinct() {
    node.checkStorable(Site.here());
    Node keyed = Narrow.keyBy(node, element -> element);
    return next(
        Narrow.values(new AggregateNode(Site.here(), keyed, Aggregation.distinct(), node.value())));
  }

  /** Keeps each element with this probability. The same seed and partitions give the same ones. */
  public Dataset<T> sample(double fraction, long seed) {
    checkArgument(fraction >= 0 && fraction <= 1, "A fraction is from 0 to 1, not %s", fraction);
    return next(Narrow.sample(node, fraction, seed));
  }

  /** The first elements, in one partition. Reading stops early. */
  public Dataset<T> limit(int count) {
    return next(FirstNode.limit(node, count));
  }

  /** The elements that come first in an order, in that order and in one partition. */
  public Dataset<T> top(int count, Order<? super T> order) {
    return next(FirstNode.top(node, count, order));
  }

  /** In the order of the elements themselves; see {@link Order}. */
  public Dataset<T> sort() {
    return sort(Order.natural());
  }

  /** Sorted within and across partitions. Elementwise operators and actions keep the order. */
  public Dataset<T> sort(Order<? super T> order) {
    return next(new SortNode(Site.here(), node, order, 0));
  }

  public Dataset<T> sort(Order<? super T> order, int partitions) {
    return next(new SortNode(Site.here(), node, order, RepartitionNode.checkCount(partitions)));
  }

  /** Sorts each partition by itself, with no shuffle. Each is then written to its own file. */
  public Dataset<T> sortPartitions(Order<? super T> order) {
    return next(new LocalSortNode(Site.here(), node, order));
  }

  /** Gives each element a key, for grouping, aggregating and joining. */
  public <K> KeyedDataset<K, T> keyBy(MapFunction<? super T, K> key) {
    return new KeyedDataset<>(flow, Narrow.keyBy(node, key), null);
  }

  /** The same, keeping only a value of each element. */
  public <K, V> KeyedDataset<K, V> keyBy(
      MapFunction<? super T, K> key, MapFunction<? super T, V> value) {
    return keyBy(key).mapValues(value);
  }

  /** Deals the elements out in turn. To divide them by hash or range, use {@link #keyBy} first. */
  public Dataset<T> repartition(int partitions) {
    return next(new RepartitionNode(Site.here(), node, Way.IN_TURN, partitions, null));
  }

  /** Sends each element to the partition that a function picks, counting from 0. */
  public Dataset<T> partitionBy(int partitions, MapFunction<? super T, Integer> chooser) {
    return next(new RepartitionNode(Site.here(), node, Way.CHOSEN, partitions, chooser));
  }

  /** Merges neighbouring partitions until there are at most so many, keeping the order. */
  public Dataset<T> coalesce(int partitions) {
    return next(new RepartitionNode(Site.here(), node, Way.COALESCE, partitions, null));
  }

  /** A dataset that its first action keeps for later ones, in memory and then on local disk. */
  public Dataset<T> cache() {
    return next(new CacheNode(Site.here(), node, false));
  }

  /** As {@link #cache}, but on the default file system, so that it survives any tasktracker. */
  public Dataset<T> checkpoint() {
    return next(new CacheNode(Site.here(), node, true));
  }

  /** Drops what {@link #cache} or {@link #checkpoint} has kept. The next action keeps it again. */
  public void uncache() {
    flow.session.uncache(node);
  }

  /**
   * Applies a step so many times. It is called once, to describe a round. What it reads that does
   * not change between rounds is computed once, and kept partitioned.
   */
  public Dataset<T> iterate(int rounds, UnaryOperator<Dataset<T>> step) {
    return next(new LoopNode(Site.here(), node, body(step), rounds, null));
  }

  /**
   * The same, ending early once a test of the states before and after a round says so. The test
   * runs in the driver, and may run actions on both, from the thread that calls it.
   */
  public Dataset<T> iterate(
      int maxRounds,
      UnaryOperator<Dataset<T>> step,
      BiPredicate<Dataset<T>, Dataset<T>> converged) {
    BiPredicate<Node, Node> test = (before, after) -> converged.test(next(before), next(after));
    return next(new LoopNode(Site.here(), node, body(step), maxRounds, test));
  }

  private LoopNode.Body body(UnaryOperator<Dataset<T>> step) {
    LoopVariable state = new LoopVariable(Site.here(), node);
    Dataset<T> result = step.apply(next(state));
    flow.checkSame(result.flow);
    return new LoopNode.Body(state, result.node);
  }

  /** An action: all elements, partition by partition. They must fit in the driver's heap. */
  public List<T> collect() {
    Site site = Site.here();
    node.checkStorable(site);
    return flow.session.run(action -> Actions.collect(action, flow.session, node, site));
  }

  /** An action. */
  public long count() {
    Site site = Site.here();
    return flow.session.run(action -> Actions.count(action, node, site));
  }

  /** An action that stops reading early. */
  public boolean isEmpty() {
    return map(element -> true).limit(1).count() == 0;
  }

  /** An action: one result over all elements. */
  public <R> R aggregate(Aggregate<? super T, R> aggregate) {
    List<R> result = keyBy(element -> true).aggregate(aggregate).values().collect();
    return result.isEmpty() ? Erased.cast(Aggregation.ofNothing(aggregate)) : result.get(0);
  }

  /** An action. The function must be associative and commutative. */
  public Optional<T> reduce(PairFunction<T, T, T> function) {
    return Optional.ofNullable(aggregate(Aggregates.reducing(function)));
  }

  /** An action: prints the first 20 elements as a table. */
  public void show() {
    show(SHOWN_ROWS);
  }

  public void show(int rows) {
    System.out.print(RowTable.of(limit(rows).collect()));
  }

  /** An action: writes and commits. */
  public void write(Sink<? super T> sink) {
    flow.run(to(sink));
  }

  /** An action: writes each element's text as a line of UTF-8, to part files in a new directory. */
  public void writeLines(String directory) {
    map(element -> Erased.<String>cast(Objects.toString(element, null)))
        .write(Lines.utf8().to(directory));
  }

  /** Describes a write without running it, for {@link Dataflow#run}. */
  public Write to(Sink<? super T> sink) {
    return new Write(flow, new Actions.Target(node, sink, Site.here()));
  }

  /** How this would be computed, from the sizes of the input files. Runs nothing. */
  public Plan explain() {
    return new Plan(flow.session.explain(action -> Actions.plan(action, node)));
  }

  Dataflow flow() {
    return flow;
  }

  /** Adds an operator that has a step of its own, and needs no edge. */
  <R> Dataset<R> then(Step step) {
    Site site = Site.here();
    return next(new StepNode(site, node, step, null, Declared.unknown(site)));
  }

  private <R> Dataset<R> next(Node result) {
    return new Dataset<>(flow, result);
  }
}
