package io.millrace.mapreduce.oracle;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;

/**
 * What a random job's mapper, combiner and reducer do, under either API. No result depends on the
 * order of values with equal keys.
 */
final class Steps {
  /** The last three give a result that depends on how often they run. */
  enum Combining {
    NONE,
    STOCK_SUM,
    OWN_SUM,
    NOT_ASSOCIATIVE,
    /** Gives all records one key, which keeps them in order. */
    COLLAPSING,
    /** Gives records other keys, which leaves them out of order. */
    SCRAMBLING
  }

  enum Values {
    INT,
    LONG,
    /** Of many lengths, a few of them longer than any page. */
    TEXT
  }

  enum Reducing {
    SUM,
    /** Also notes which values there are, and each key that the reducer sees on the way. */
    DIGEST,
    /** Leaves all values but the first unread. */
    KEY_ONLY,
    EACH_RECORD
  }

  static final int HUGE = 77_777;

  private final KeyKind keys;
  private final Values values;
  private final Combining combining;
  private final Reducing reducing;

  Steps(Configuration conf) {
    keys = conf.getEnum("random.keys", KeyKind.TEXT);
    values = conf.getEnum("random.values", Values.INT);
    combining = conf.getEnum("random.combining", Combining.NONE);
    reducing = conf.getEnum("random.reducing", Reducing.SUM);
  }

  static void configure(
      Configuration conf, KeyKind keys, Values values, Combining combining, Reducing reducing) {
    conf.setEnum("random.keys", keys);
    conf.setEnum("random.values", values);
    conf.setEnum("random.combining", combining);
    conf.setEnum("random.reducing", reducing);
  }

  /** A line holds the number of a key, and then any number of values for it. */
  List<Map.Entry<Object, Object>> map(Text line) {
    String[] fields = line.toString().split(" ", -1);
    Object key = keys.key(Integer.parseInt(fields[0]));
    List<Map.Entry<Object, Object>> records = new ArrayList<>();
    for (int i = 1; i < fields.length; i++) {
      records.add(Map.entry(key, value(Long.parseLong(fields[i]))));
    }
    return records;
  }

  Map.Entry<Object, Object> combine(Object key, Iterator<Object> group) {
    long sum = 0;
    long count = 0;
    for (; group.hasNext(); count++) {
      sum += number(group.next());
    }
    return switch (combining) {
      case NOT_ASSOCIATIVE -> Map.entry(key, value(31 * sum + count));
      case COLLAPSING -> Map.entry(keys.key(3), value(sum));
      case SCRAMBLING -> Map.entry(keys.key(Math.floorMod(sum + count, 50)), value(sum));
      default -> Map.entry(key, value(sum));
    };
  }

  List<Text> reduce(Object key, Iterator<Object> group) {
    List<Text> lines = new ArrayList<>();
    String firstKey = show(key);
    long sum = 0;
    long valueDigest = 0;
    long keyDigest = 0;
    do {
      Object value = group.next();
      sum += number(value);
      valueDigest += (long) value.hashCode() * value.hashCode();
      if (reducing == Reducing.DIGEST) {
        keyDigest = 31 * keyDigest + show(key).hashCode();
      } else if (reducing == Reducing.EACH_RECORD) {
        lines.add(new Text(show(key) + " " + number(value)));
      }
    } while (reducing != Reducing.KEY_ONLY && group.hasNext());
    return switch (reducing) {
      case SUM -> List.of(new Text(firstKey + " " + (values == Values.INT ? (int) sum : sum)));
      case DIGEST -> List.of(new Text(firstKey + " " + sum + " " + valueDigest + " " + keyDigest));
      case KEY_ONLY -> List.of(new Text(firstKey));
      case EACH_RECORD -> lines;
    };
  }

  Object value(long number) {
    return switch (values) {
      case INT -> new IntWritable((int) number);
      case LONG -> new LongWritable(number);
      case TEXT ->
          new Text(
              number + " " + "v".repeat(number == HUGE ? 300_000 : Math.floorMod(number, 140)));
    };
  }

  static long number(Object value) {
    if (value instanceof IntWritable small) {
      return small.get();
    }
    if (value instanceof LongWritable large) {
      return large.get();
    }
    String text = value.toString();
    return Long.parseLong(text, 0, text.indexOf(' '), 10);
  }

  /** Keeps apart the malformed texts that {@code toString} would make equal. */
  private static String show(Object key) {
    return key instanceof Text text
        ? new String(text.getBytes(), 0, text.getLength(), ISO_8859_1)
        : key.toString();
  }
}
