package io.millrace.examples;

import io.millrace.mapreduce.workflow.Workflow;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.util.ToolRunner;

/**
 * A join and then an aggregation, as a workflow of four classic jobs. Two read a table each:
 * customers with their country, and orders with their customer and amount. The third joins them,
 * and the fourth writes a line for each country with its name, a tab and the sum of its orders.
 */
@SuppressWarnings("SameNameButDifferent") // A mapper and a reducer each inherit a Context.
public final class Revenue extends WorkflowTool {
  static final String USAGE =
      """
      revenue [-Dkey=value...] [--explain] CUSTOMERS ORDERS OUT
          Joins two tables and sums by country, as a workflow of MapReduce jobs.""";

  private static final String COUNTRY = "c";
  private static final String AMOUNT = "a";

  public Revenue() {
    super(USAGE, 3);
  }

  /** Reads a customer's number and country. */
  public static final class CustomerMapper extends RowMapper<LongWritable, Text> {
    public CustomerMapper() {
      super("customer", "country");
    }

    @Override
    void row(String customer, String country, Context context)
        throws IOException, InterruptedException {
      context.write(
          new LongWritable(TableLayout.wholeNumber(customer)), new Text(COUNTRY + country));
    }
  }

  /** Reads an order's customer and amount. */
  public static final class OrderMapper extends RowMapper<LongWritable, Text> {
    public OrderMapper() {
      super("customer", "amount");
    }

    @Override
    void row(String customer, String amount, Context context)
        throws IOException, InterruptedException {
      // With three decimals, the point could as well separate thousands.
      if (!amount.matches("[+-]?([0-9]+|[0-9]*\\.[0-9]{1,2})")) {
        throw new BadRowException("\"" + amount + "\" is not an amount such as 1234.50");
      }
      context.write(new LongWritable(TableLayout.wholeNumber(customer)), new Text(AMOUNT + amount));
    }
  }

  /** Gives the country of a customer who has orders, and their sum. */
  public static final class JoinReducer extends Reducer<LongWritable, Text, Text, Text> {
    @Override
    protected void reduce(LongWritable customer, Iterable<Text> facts, Context context)
        throws IOException, InterruptedException {
      Set<String> countries = new TreeSet<>();
      BigDecimal sum = null;
      for (Text fact : facts) {
        String tagged = fact.toString();
        if (tagged.startsWith(COUNTRY)) {
          countries.add(tagged.substring(COUNTRY.length()));
        } else {
          BigDecimal amount = new BigDecimal(tagged.substring(AMOUNT.length()));
          sum = sum == null ? amount : sum.add(amount);
        }
      }
      if (countries.size() > 1) {
        throw new IOException("Customer " + customer + " is in several countries: " + countries);
      }
      if (sum != null) {
        String country = countries.isEmpty() ? "(unknown customer)" : countries.iterator().next();
        context.write(new Text(country), new Text(sum.toPlainString()));
      }
    }
  }

  /** Sums a country's amounts. */
  public static final class SumReducer extends Reducer<Text, Text, Text, Text> {
    @Override
    protected void reduce(Text country, Iterable<Text> amounts, Context context)
        throws IOException, InterruptedException {
      BigDecimal sum = new BigDecimal("0.00");
      for (Text amount : amounts) {
        sum = sum.add(new BigDecimal(amount.toString()));
      }
      context.write(country, new Text(sum.toPlainString()));
    }
  }

  @Override
  Workflow build(List<Path> inputs, Path output, Path work) throws IOException {
    Path customers = new Path(work, "customers");
    Path orders = new Path(work, "orders");
    Path joined = new Path(work, "joined");

    Job join = job("join", joined, customers, orders);
    join.setMapOutputKeyClass(LongWritable.class);
    join.setReducerClass(JoinReducer.class);
    join.setOutputKeyClass(Text.class);

    Job total = job("total", output, joined);
    total.setReducerClass(SumReducer.class);
    total.setOutputKeyClass(Text.class);
    total.setOutputFormatClass(TextOutputFormat.class);

    return Workflow.of(
        reading("customers", CustomerMapper.class, inputs.get(0), customers),
        reading("orders", OrderMapper.class, inputs.get(1), orders),
        join,
        total);
  }

  private Job reading(String name, Class<? extends RowMapper<?, ?>> mapper, Path table, Path output)
      throws IOException {
    Job job = job(name, output, table);
    job.setInputFormatClass(TextInputFormat.class);
    job.setMapperClass(mapper);
    job.setNumReduceTasks(0);
    return job;
  }

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new Revenue(), args));
  }
}
