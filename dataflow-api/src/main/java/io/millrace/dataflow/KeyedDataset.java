package io.millrace.dataflow;

import io.millrace.dataflow.function.CoGroupFunction;
import io.millrace.dataflow.function.GroupFunction;
import io.millrace.dataflow.function.MapFunction;
import io.millrace.dataflow.function.PairFunction;
import io.millrace.dataflow.internal.join.JoinKind;
import io.millrace.dataflow.internal.node.AggregateNode;
import io.millrace.dataflow.internal.node.CacheNode;
import io.millrace.dataflow.internal.node.CoGroupNode;
import io.millrace.dataflow.internal.node.GroupNode;
import io.millrace.dataflow.internal.node.JoinNode;
import io.millrace.dataflow.internal.node.LoopNode;
import io.millrace.dataflow.internal.node.LoopVariable;
import io.millrace.dataflow.internal.node.Narrow;
import io.millrace.dataflow.internal.node.RepartitionNode;
import io.millrace.dataflow.internal.node.RepartitionNode.Way;
import io.millrace.dataflow.internal.node.UnionNode;
import io.millrace.dataflow.internal.plan.Declared;
import io.millrace.dataflow.internal.plan.Node;
import io.millrace.dataflow.internal.plan.Site;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Values, each under a key. Keys are equal if their contents are, and null is a key like any other.
 * Operators that keep the keys keep their partitioning too, so a chain of them shuffles only once.
 */
public final class KeyedDataset<K, V> {
  private final Dataflow flow;
  private final Node node;
  private final @Nullable JoinHint hint;

  KeyedDataset(Dataflow flow, Node node, @Nullable JoinHint hint) {
    this.flow = flow;
    this.node = node;
    this.hint = hint;
  }

  public <R> KeyedDataset<K, R> mapValues(MapFunction<? super V, R> function) {
    return stillHinted(Narrow.map(node, function));
  }

  public <R> KeyedDataset<K, R> flatMapValues(
      MapFunction<? super V, ? extends Iterable<R>> function) {
    return stillHinted(Narrow.flatten(Narrow.map(node, function)));
  }

  /** As {@link #mapValues}, with the key at hand. */
  public <R> KeyedDataset<K, R> mapEntries(PairFunction<? super K, ? super V, R> function) {
    return stillHinted(Narrow.mapPair(node, function));
  }

  public KeyedDataset<K, V> filter(PairFunction<? super K, ? super V, Boolean> condition) {
    return stillHinted(Narrow.filterPair(node, condition));
  }

  /** Makes one element of each key and value. */
  public <R> Dataset<R> map(PairFunction<? super K, ? super V, R> function) {
    return this.<R>mapEntries(function).values();
  }

  public Dataset<V> values() {
    return new Dataset<>(flow, Narrow.values(node));
  }

  /** The key of each value, so the same one may come many times. */
  public Dataset<K> keys() {
    return map((key, value) -> key);
  }

  public Dataset<Pair<K, V>> pairs() {
    return map(Pair::new);
  }

  public KeyedDataset<K, V> union(KeyedDataset<K, ? extends V> other) {
    flow.checkSame(other.flow);
    return next(new UnionNode(Site.here(), node, other.node));
  }

  /** How many values each key has. */
  public KeyedDataset<K, Long> count() {
    return aggregate(Aggregates.count());
  }

  /** Merges each key's values into one. The function must be associative and commutative. */
  public KeyedDataset<K, V> reduce(PairFunction<V, V, V> function) {
    node.checkStorable(Site.here());
    return aggregate(Aggregates.reducing(function));
  }

  /** One result for each key, worked out in part before the shuffle. See {@link Aggregates}. */
  public <R> KeyedDataset<K, R> aggregate(Aggregate<? super V, R> aggregate) {
    Site site = Site.here();
    return next(new AggregateNode(site, node, aggregate, Declared.resultOf(aggregate, site)));
  }

  /** One result for each key. Its values are streamed, so there may be more than fit in memory. */
  public <R> KeyedDataset<K, R> mapGroups(PairFunction<? super K, Iterable<V>, R> function) {
    return groups(null, function);
  }

  /** The same, with each key's values in an order. */
  public <R> KeyedDataset<K, R> mapGroups(
      Order<? super V> order, PairFunction<? super K, Iterable<V>, R> function) {
    return groups(order, function);
  }

  private <R> KeyedDataset<K, R> groups(
      @Nullable Order<? super V> order, PairFunction<? super K, Iterable<V>, R> function) {
    Site site = Site.here();
    GroupFunction<K, V, R> one = (key, values, out) -> out.emit(function.apply(key, values));
    return next(new GroupNode(site, node, order, one, Declared.resultOf(function, site)));
  }

  /** Any number of results for each key. */
  public <R> KeyedDataset<K, R> flatMapGroups(GroupFunction<? super K, V, R> function) {
    Site site = Site.here();
    return next(new GroupNode(site, node, null, function, Declared.resultOf(function, site)));
  }

  /** The same, with each key's values in an order. */
  public <R> KeyedDataset<K, R> flatMapGroups(
      Order<? super V> order, GroupFunction<? super K, V, R> function) {
    Site site = Site.here();
    return next(new GroupNode(site, node, order, function, Declared.resultOf(function, site)));
  }

  /** Calls a function for each key that either dataset has, with the values of both. */
  public <W, R> KeyedDataset<K, R> cogroup(
      KeyedDataset<K, W> other, CoGroupFunction<? super K, V, W, R> function) {
    flow.checkSame(other.flow);
    return next(new CoGroupNode(Site.here(), node, other.node, function));
  }

  /** A result for each two values that have the same key. */
  public <W, R> KeyedDataset<K, R> join(
      KeyedDataset<K, W> other, PairFunction<? super V, ? super W, R> joiner) {
    return join(other, JoinKind.INNER, joiner, joiner);
  }

  /** As {@link #join}, and a result for each value of this dataset that has no match. */
  public <W, R> KeyedDataset<K, R> leftJoin(
      KeyedDataset<K, W> other, PairFunction<? super V, Optional<W>, R> joiner) {
    return join(
        other,
        JoinKind.LEFT,
        joiner,
        (V left, W right) -> joiner.apply(left, Optional.ofNullable(right)));
  }

  /** As {@link #join}, and a result for each value of the other that has no match. */
  public <W, R> KeyedDataset<K, R> rightJoin(
      KeyedDataset<K, W> other, PairFunction<Optional<V>, ? super W, R> joiner) {
    return join(
        other,
        JoinKind.RIGHT,
        joiner,
        (V left, W right) -> joiner.apply(Optional.ofNullable(left), right));
  }

  /** As {@link #join}, and a result for each value of either that has no match. */
  public <W, R> KeyedDataset<K, R> fullJoin(
      KeyedDataset<K, W> other, PairFunction<Optional<V>, Optional<W>, R> joiner) {
    return join(
        other,
        JoinKind.FULL,
        joiner,
        (V left, W right) -> joiner.apply(Optional.ofNullable(left), Optional.ofNullable(right)));
  }

  /** The values whose key the other has. */
  public KeyedDataset<K, V> semiJoin(KeyedDataset<K, ?> other) {
    return byKeysOf(other, JoinKind.SEMI);
  }

  /** The values whose key the other lacks. */
  public KeyedDataset<K, V> antiJoin(KeyedDataset<K, ?> other) {
    return byKeysOf(other, JoinKind.ANTI);
  }

  private KeyedDataset<K, V> byKeysOf(KeyedDataset<K, ?> other, JoinKind kind) {
    return joined(other.mapValues(value -> true), kind, (left, right) -> left, node.value());
  }

  private <R> KeyedDataset<K, R> join(
      KeyedDataset<K, ?> other, JoinKind kind, Object written, PairFunction<?, ?, ?> joiner) {
    return joined(other, kind, joiner, Declared.resultOf(written, Site.here()));
  }

  private <R> KeyedDataset<K, R> joined(
      KeyedDataset<K, ?> other, JoinKind kind, PairFunction<?, ?, ?> joiner, Declared result) {
    flow.checkSame(other.flow);
    JoinNode.Input left = new JoinNode.Input(node, hint);
    JoinNode.Input right = new JoinNode.Input(other.node, other.hint);
    return next(new JoinNode(Site.here(), left, right, kind, joiner, result));
  }

  /**
   * Decides how the join that this is next passed to, or called on, is done. The hint lasts through
   * maps, filters and caches. If both inputs of a join have one, that of its argument counts.
   */
  public KeyedDataset<K, V> hint(JoinHint hint) {
    return new KeyedDataset<>(flow, node, hint);
  }

  /** Divides by the key's hash, and so sets the partitions of the keyed operators that follow. */
  public KeyedDataset<K, V> repartition(int partitions) {
    return next(new RepartitionNode(Site.here(), node, Way.HASH, partitions, null));
  }

  /** Divides into rising ranges of keys with about as many values each, and sorts nothing. */
  public KeyedDataset<K, V> repartitionByRange(int partitions) {
    return next(new RepartitionNode(Site.here(), node, Way.RANGE, partitions, null));
  }

  /** See {@link Dataset#cache}. The partitioning is kept. */
  public KeyedDataset<K, V> cache() {
    return stillHinted(new CacheNode(Site.here(), node, false));
  }

  /** See {@link Dataset#checkpoint}. */
  public KeyedDataset<K, V> checkpoint() {
    return stillHinted(new CacheNode(Site.here(), node, true));
  }

  /** See {@link Dataset#uncache}. */
  public void uncache() {
    flow.session.uncache(node);
  }

  /** See {@link Dataset#iterate(int, UnaryOperator)}. */
  public KeyedDataset<K, V> iterate(int rounds, UnaryOperator<KeyedDataset<K, V>> step) {
    return next(new LoopNode(Site.here(), node, body(step), rounds, null));
  }

  /** See {@link Dataset#iterate(int, UnaryOperator, BiPredicate)}. */
  public KeyedDataset<K, V> iterate(
      int maxRounds,
      UnaryOperator<KeyedDataset<K, V>> step,
      BiPredicate<KeyedDataset<K, V>, KeyedDataset<K, V>> converged) {
    BiPredicate<Node, Node> test = (before, after) -> converged.test(next(before), next(after));
    return next(new LoopNode(Site.here(), node, body(step), maxRounds, test));
  }

  private LoopNode.Body body(UnaryOperator<KeyedDataset<K, V>> step) {
    LoopVariable state = new LoopVariable(Site.here(), node);
    KeyedDataset<K, V> result = step.apply(next(state));
    flow.checkSame(result.flow);
    return new LoopNode.Body(state, result.node);
  }

  /** An action; see {@link Dataset#collect}. */
  public List<Pair<K, V>> collect() {
    return pairs().collect();
  }

  /** An action; see {@link Dataset#show()}. */
  public void show() {
    pairs().show();
  }

  /** See {@link Dataset#explain}. */
  public Plan explain() {
    return values().explain();
  }

  private <R> KeyedDataset<K, R> stillHinted(Node result) {
    return new KeyedDataset<>(flow, result, hint);
  }

  private <R> KeyedDataset<K, R> next(Node result) {
    return new KeyedDataset<>(flow, result, null);
  }
}
