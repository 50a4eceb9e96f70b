package io.millrace.dataflow.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.dataflow.Pair;
import io.millrace.dataflow.internal.codec.RandomValues.Box;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.hadoop.io.Text;
import org.junit.Test;

/** The one equality and order of keys, on the values that engines get wrong. */
public class KeysTest {
  private static final double OTHER_NAN = Double.longBitsToDouble(0xfff8000000000001L);

  private final Wire wire = new Wire();

  private void assertSameKey(Object a, Object b) {
    assertThat(wire.key(a)).isEqualTo(wire.key(b));
  }

  private void assertAscending(Object... keys) {
    for (int i = 1; i < keys.length; i++) {
      assertThat(Arrays.compareUnsigned(wire.key(keys[i - 1]), wire.key(keys[i])))
          .as("%s before %s", keys[i - 1], keys[i])
          .isNegative();
    }
  }

  @Test
  public void bothZerosAreOneKeyAndSoAreAllNans() {
    assertSameKey(-0.0, 0.0);
    assertSameKey(-0.0f, 0.0f);
    assertSameKey(OTHER_NAN, Double.NaN);
    assertSameKey(Float.intBitsToFloat(0xffc00001), Float.NaN);
    assertSameKey(new double[] {-0.0, OTHER_NAN}, new double[] {0.0, Double.NaN});
    assertSameKey(new Box<>(-0.0, List.of(OTHER_NAN)), new Box<>(0.0, List.of(Double.NaN)));
    assertThat(wire.isExact(new Pair<>("a", -0.0))).isFalse();
    assertThat(wire.isExact(new Pair<>("a", 0.0))).isTrue();
  }

  @Test
  public void nullIsFirstAndNanIsLast() {
    double infinity = Double.POSITIVE_INFINITY;
    assertAscending(
        null, -infinity, -Double.MIN_VALUE, -0.0, Double.MIN_VALUE, infinity, OTHER_NAN);
  }

  @Test
  public void stringsGoByCodePoint() {
    assertAscending(
        null, "", "\0", "\0\0", "\1", " ", "a", "a\0", "a\0b", "ab", "\177", "é", "\uffff", "😀");
  }

  @Test
  public void unpairedSurrogatesAreKeptApart() {
    assertAscending("?", "\ud83d", "\ud83d?", "\ude00", "\ude00\ud83d", "\ufffd", "😀");
    assertThat(wire.asKey("\ude00\ud83d")).isEqualTo("\ude00\ud83d");
  }

  @Test
  public void decimalsGoByValueAndComeBackPlain() {
    assertSameKey(new BigDecimal("1.50"), new BigDecimal("1.5"));
    assertSameKey(new BigDecimal("0.00"), new BigDecimal("0E+7"));
    assertThat(wire.asKey(new BigDecimal("-1.500"))).hasToString("-1.5");
    assertThat(wire.asKey(new BigDecimal("1.2E+3"))).hasToString("1200");
    assertThat(wire.asKey(new BigDecimal("1200.00"))).hasToString("1200");
  }

  @Test
  public void valuesOfDifferentTypesAreDifferentKeys() {
    List<Object> ones =
        List.of(1, 1L, 1.0, 1f, (short) 1, (byte) 1, "1", new Text("1"), List.of(1), Set.of(1));
    assertThat(ones.stream().map(one -> Arrays.toString(wire.key(one)))).doesNotHaveDuplicates();
  }

  @Test
  @SuppressWarnings("JdkObsolete") // Programs do use LinkedList.
  public void containersGoByContentWhateverTheirClass() {
    assertSameKey(List.of(1, 2), new ArrayList<>(List.of(1, 2)));
    assertSameKey(List.of(1, 2), new LinkedList<>(List.of(1, 2)));
    assertSameKey(new LinkedHashSet<>(List.of("b", "a")), new TreeSet<>(List.of("a", "b")));
    assertSameKey(Map.of("b", 1, "a", 2), new TreeMap<>(Map.of("a", 2, "b", 1)));
    assertSameKey(Set.of(0.0, -0.0), Set.of(0.0));
  }

  @Test
  public void theCommonestKeysAreShort() {
    assertThat(wire.key("word")).containsExactly('w', 'o', 'r', 'd', 0);
    assertThat(wire.key(16_000_000L)).hasSize(4);
    assertThat(wire.key(new Pair<>(0, 200))).hasSize(4);
  }
}
