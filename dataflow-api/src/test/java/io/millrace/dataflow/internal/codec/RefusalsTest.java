package io.millrace.dataflow.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableList;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.Pair;
import io.millrace.dataflow.internal.codec.RandomValues.Box;
import io.millrace.dataflow.internal.codec.RandomValues.Row;
import io.millrace.dataflow.internal.codec.RandomValues.Suit;
import io.millrace.dataflow.internal.codec.RandomValues.Tree;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.File;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.io.ArrayWritable;
import org.apache.hadoop.io.MapWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.Test;

public class RefusalsTest {
  private record Attachment(String name, File file) {}

  private record Mail(Attachment attachment) {}

  private record Frozen(ImmutableList<String> words) {}

  private static final class Lopsided implements Writable {
    @Override
    public void write(DataOutput out) throws IOException {
      out.writeLong(1);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      in.readInt();
    }
  }

  private final Wire wire = new Wire();

  private static void assertRefused(ThrowingCallable call, String... phrases) {
    assertThatThrownBy(call).isInstanceOf(DataflowException.class).hasMessageContainingAll(phrases);
  }

  @Test
  public void anUnsupportedClassIsNamedWithThePathToIt() {
    Object box = new Box<>(1, List.of("a", new Pair<>("k", Map.of(1, new File("f")))));
    assertRefused(
        () -> wire.asValue(box), "java.io.File at Box.more[1].value[value]:", "use a record");
    assertRefused(() -> wire.key(new Object()), "Cannot store java.lang.Object: use a record");
  }

  @Test
  public void declaredTypesAreCheckedBeforeThereIsAValue() {
    assertRefused(() -> TypeTable.check(Mail.class), "java.io.File at Mail.attachment.file:");
    assertRefused(() -> TypeTable.check(File[].class), "java.io.File");
    assertRefused(() -> TypeTable.check(Frozen.class), "ImmutableList at Frozen.words:");
  }

  @Test
  public void openAndSupportedTypesPassTheCheck() {
    for (Class<?> type :
        List.of(
            Object.class,
            Number.class,
            Runnable.class,
            int.class,
            Long.class,
            Boolean.class,
            long[][].class,
            ZoneId.class,
            ArrayList.class,
            Text.class,
            Suit.class,
            Pair.class,
            Box.class,
            Row.class,
            Tree.class)) {
      assertThatCode(() -> TypeTable.check(type)).doesNotThrowAnyException();
    }
  }

  @Test
  public void valuesNestUpToTheLimit() {
    Tree tree = null;
    for (int depth = 0; depth < Encoder.MAX_DEPTH; depth++) {
      tree = new Tree(depth, tree, null);
    }
    Tree deeper = new Tree(0, tree, null);
    assertRefused(() -> wire.asValue(deeper), "Tree.left.left", "more than 500 levels");
    assertThat(wire.key(wire.asValue(tree))).isEqualTo(wire.key(tree));
  }

  @Test
  public void aCycleIsAnErrorAndNotAStackOverflow() {
    Object[] cycle = new Object[1];
    cycle[0] = List.of(Map.of(1, cycle));
    assertRefused(() -> wire.asValue(cycle), "contains itself");
    assertRefused(() -> wire.key(cycle), "contains itself");
  }

  @Test
  public void containersWhoseBehaviourWouldChangeAreRefused() {
    assertRefused(() -> wire.asValue(new TreeSet<>(String.CASE_INSENSITIVE_ORDER)), "comparator");
    assertRefused(() -> wire.asValue(new IdentityHashMap<>()), "IdentityHashMap");
    assertRefused(() -> wire.asValue(new PriorityQueue<>()), "PriorityQueue");
    assertRefused(() -> wire.asValue(new ArrayList<>() {}), "might behave differently");
    assertRefused(() -> wire.asValue(new Frozen(ImmutableList.of())), "Frozen.words", "Declare");
  }

  @Test
  public void membersAreNeverLostToADifferentEquality() {
    Set<Object> byIdentity = Collections.newSetFromMap(new IdentityHashMap<>());
    byIdentity.addAll(List.of(new Text("a"), new Text("a")));
    assertRefused(() -> wire.asValue(byIdentity), "two equal members");
    assertRefused(() -> wire.key(Map.of(0.0, "a", -0.0, "b")), "two values");
  }

  @Test
  public void writablesThatCannotComeBackAreRefused() {
    assertRefused(() -> wire.asValue(new ArrayWritable(Text.class)), "constructor");
    assertRefused(() -> wire.asValue(new Lopsided()), "Lopsided", "left 4 of 8 bytes");
    assertRefused(() -> wire.key(new MapWritable()), "As a key");
  }

  @Test
  public void aDecimalTooLargeToWriteOutIsAValueButNoKey() {
    BigDecimal huge = new BigDecimal("1E+999999999");
    assertThat(wire.asValue(huge)).isEqualTo(huge);
    assertRefused(() -> wire.key(huge), "scale");
  }
}
