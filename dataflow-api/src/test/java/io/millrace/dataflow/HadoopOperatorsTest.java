package io.millrace.dataflow;

import static io.millrace.dataflow.HadoopOperators.mapper;
import static io.millrace.dataflow.HadoopOperators.reducer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.legacy.Legacy;
import com.example.legacy.Legacy.Reading;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;
import org.junit.Rule;
import org.junit.Test;

public class HadoopOperatorsTest {
  @Rule public final Flows flows = new Flows();

  private static Dataset<Pair<LongWritable, Text>> lines(Dataflow flow) {
    return flow.of("to be or", "not to", "be")
        .repartition(3)
        .map(line -> new Pair<>(new LongWritable(), new Text(line)));
  }

  private static Dataset<Pair<Reading, Text>> readings(Dataflow flow) {
    return flow.of("b1x", "a1y", "B3z", "A2w", "a2v")
        .map(
            r ->
                new Pair<>(
                    new Reading(r.substring(0, 1), r.charAt(1) - '0'), new Text(r.substring(2))));
  }

  private static List<String> shown(Dataset<? extends Pair<?, ?>> pairs) {
    return pairs.map(pair -> pair.key() + "=" + pair.value()).collect();
  }

  @Test
  public void aMapperAndAReducerCountWordsWithTheJobsSettings() {
    var counts =
        lines(flows.open("words.weight=10"))
            .apply(mapper(Legacy.Words.class))
            .apply(reducer(IntSumReducer.class, Text.class, IntWritable.class));

    assertThat(shown(counts)).containsExactly("be=20", "not=10", "or=10", "to=20");
  }

  @Test
  public void soDoThoseOfTheOldApiWithTheirOwn() {
    var counts =
        lines(flows.open("words.weight=10", "millrace.isolation=loader"))
            .apply(
                mapper(Legacy.OldWords.class, Text.class, IntWritable.class)
                    .with("words.weight", "2"))
            .apply(reducer(Legacy.OldSum.class, Text.class, IntWritable.class).reducers(3));

    assertThat(shown(counts)).containsExactlyInAnyOrder("be=4", "not=2", "or=2", "to=4");
  }

  @Test
  public void aFunctionMayKeepAndChangeWhatAMapperEmits() {
    List<Text> kept = new ArrayList<>();
    var seen =
        flows
            .open()
            .of(new Pair<>(0, new Text("a b c")))
            .apply(mapper(Legacy.Words.class))
            .map(
                pair -> {
                  kept.add(pair.key());
                  pair.value().set(pair.value().get() + 1);
                  return kept + " " + pair.value();
                });

    assertThat(seen.collect()).containsExactly("[a] 2", "[a, b] 2", "[a, b, c] 2");
  }

  @Test
  public void eachPartitionHasStaticsOfItsOwn() {
    var totals =
        flows
            .open()
            .range(0, 1000)
            .repartition(4)
            .map(n -> new Pair<>(new Reading("a", n.intValue()), new Text()))
            .apply(mapper(Legacy.StaticTotals.class))
            .map(pair -> pair.key().degrees + pair.value().get());

    assertThat(totals.collect().stream().mapToInt(total -> total).sum()).isEqualTo(499_500);
  }

  @Test
  public void keysAreOrderedAndGroupedByTheirOwnComparison() {
    assertThat(shown(readings(flows.open()).apply(reducer(Legacy.Groups.class))))
        .containsExactly("1=w2v2", "2=y1", "3=z3", "4=x1", "4=end");
  }

  @Test
  public void aSecondarySortUsesTheConfiguredPartitionerAndGrouping() throws Exception {
    Job job = Job.getInstance();
    job.setNumReduceTasks(3);
    job.setPartitionerClass(Legacy.ByInitial.class);
    job.setGroupingComparatorClass(Legacy.SameStation.class);

    var groups =
        readings(flows.open()).apply(reducer(Legacy.Groups.class).with(job.getConfiguration()));

    assertThat(shown(groups)).containsExactly("1=w2v2y1", "1=end", "1=z3x1", "1=end", "0=end");
  }

  @Test
  public void aReducerSortsMoreThanFitsInMemory() {
    var counts =
        flows
            .open("millrace.memory=1m")
            .range(0, 200_000)
            .map(n -> new Pair<>(new Text("key " + n % 50_000), new IntWritable(1)))
            .apply(reducer(IntSumReducer.class, Text.class, IntWritable.class));

    assertThat(counts.filter(pair -> pair.value().get() == 4).count()).isEqualTo(50_000);
  }

  @Test
  public void whatCannotBeHonouredIsRefused() {
    Dataflow flow = flows.open();
    var sum = reducer(IntSumReducer.class, Text.class, IntWritable.class);

    assertThatThrownBy(() -> mapper(String.class, Text.class, Text.class))
        .hasMessage("java.lang.String is no Mapper");
    assertThatThrownBy(() -> lines(flow).apply(sum.with("mapreduce.multipleoutputs", "side")))
        .hasMessageContaining("MultipleOutputs");
    assertThatThrownBy(() -> lines(flow).apply(mapper(Legacy.FileNames.class)).count())
        .hasMessageContaining("FileNames asks for its input split");
    assertThatThrownBy(() -> flows.open().of(new Pair<>("a", 1)).apply(sum).count())
        .hasMessageContaining("needs WritableComparable keys, but got a java.lang.String");
  }
}
