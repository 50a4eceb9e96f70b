package io.millrace.clients.crunch;

import static org.apache.crunch.types.writable.Writables.longs;
import static org.apache.crunch.types.writable.Writables.pairs;
import static org.apache.crunch.types.writable.Writables.strings;
import static org.apache.crunch.types.writable.Writables.tableOf;

import io.millrace.clients.Visit;
import org.apache.crunch.MapFn;
import org.apache.crunch.PTable;
import org.apache.crunch.Pair;
import org.apache.crunch.Pipeline;
import org.apache.crunch.fn.Aggregators;
import org.apache.crunch.impl.mr.MRPipeline;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** Joins each section's total time with its number of users. Crunch plans several jobs for it. */
public final class CrunchVisits extends Configured implements Tool {
  private static final int REDUCERS = 2;

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new CrunchVisits(), args));
  }

  @Override
  public int run(String[] args) {
    Pipeline pipeline = new MRPipeline(CrunchVisits.class, getConf());
    PTable<Pair<String, String>, Long> bySectionAndUser =
        sum(
            pipeline
                .readTextFile(args[0])
                .parallelDo(new Parse(), tableOf(pairs(strings(), strings()), longs())));
    PTable<String, Long> times = bySectionAndUser.mapKeys(new Section(), strings());
    PTable<String, Long> users = times.keys().count();
    pipeline.writeTextFile(sum(times).join(users), args[1]);
    return pipeline.done().succeeded() ? 0 : 1;
  }

  private static <K> PTable<K, Long> sum(PTable<K, Long> table) {
    return table.groupByKey(REDUCERS).combineValues(Aggregators.SUM_LONGS());
  }

  private static final class Parse extends MapFn<String, Pair<Pair<String, String>, Long>> {
    @Override
    public Pair<Pair<String, String>, Long> map(String line) {
      Visit visit = Visit.parse(line);
      return Pair.of(Pair.of(Visit.section(visit.page()), visit.user()), (long) visit.seconds());
    }
  }

  private static final class Section extends MapFn<Pair<String, String>, String> {
    @Override
    public String map(Pair<String, String> sectionAndUser) {
      return sectionAndUser.first();
    }
  }
}
