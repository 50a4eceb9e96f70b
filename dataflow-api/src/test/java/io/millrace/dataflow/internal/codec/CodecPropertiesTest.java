package io.millrace.dataflow.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.Test;

public class CodecPropertiesTest {
  private static final int SEEDS = Integer.getInteger("seeds", 2);

  private final Wire wire = new Wire();
  private final ReferenceOrder order = new ReferenceOrder();

  /** A list of values for each type. */
  private static List<List<Object>> samples() {
    List<List<Object>> samples = new ArrayList<>();
    for (int seed = 0; seed < SEEDS; seed++) {
      for (Supplier<Object> type : new RandomValues(seed).types()) {
        samples.add(Stream.generate(type).limit(100).toList());
      }
    }
    return samples;
  }

  /** Tells apart all that a program could: classes, scales, bit patterns and iteration order. */
  private static Object identity(Object value) {
    if (value == null) {
      return "null";
    } else if (value instanceof Double number) {
      return List.of("double", Double.doubleToRawLongBits(number));
    } else if (value instanceof Float number) {
      return List.of("float", Float.floatToRawIntBits(number));
    }
    List<?> parts = ReferenceOrder.parts(value);
    return parts == null
        ? value
        : List.of(value.getClass(), parts.stream().map(CodecPropertiesTest::identity).toList());
  }

  @Test
  public void valuesComeBackIdentical() {
    for (List<Object> sample : samples()) {
      for (Object value : sample) {
        assertThat(identity(wire.asValue(value))).isEqualTo(identity(value));
      }
    }
  }

  @Test
  public void keysComeBackEqualAndIdenticalIfSaidToBeExact() {
    for (List<Object> sample : samples()) {
      for (Object key : sample) {
        Object back = wire.asKey(key);
        assertThat(order.compare(back, key)).as("%s and %s", back, key).isZero();
        assertThat(Arrays.equals(wire.key(back), wire.key(key))).as("%s", key).isTrue();
        if (wire.isExact(key) || key instanceof Number) {
          assertThat(identity(back).equals(identity(key)))
              .as("%s and %s", back, key)
              .isEqualTo(wire.isExact(key));
        }
      }
    }
  }

  @Test
  public void keyBytesAreInTheOrderOfTheKeys() {
    for (List<Object> sample : samples()) {
      List<Object> sorted = new ArrayList<>(sample);
      sorted.sort(order);
      for (int i = 1; i < sorted.size(); i++) {
        Object a = sorted.get(i - 1);
        Object b = sorted.get(i);
        assertThat(Integer.signum(Arrays.compareUnsigned(wire.key(a), wire.key(b))))
            .as("%s and %s", a, b)
            .isEqualTo(Integer.signum(order.compare(a, b)));
      }
    }
  }

  @Test
  public void noKeyStartsWithAnotherWhateverTheirTypes() {
    List<byte[]> keys = new ArrayList<>();
    samples().forEach(sample -> sample.forEach(key -> keys.add(wire.key(key))));
    keys.sort(Arrays::compareUnsigned);
    assertThat(keys.get(0)).isNotEmpty().isEqualTo(wire.key(null));
    for (int i = 1; i < keys.size(); i++) {
      if (Arrays.mismatch(keys.get(i - 1), keys.get(i)) == keys.get(i - 1).length) {
        fail("%s starts another key", Arrays.toString(keys.get(i - 1)));
      }
    }
  }
}
