package io.millrace.dataflow.internal.record;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.dataflow.DataflowException;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.Test;

public class RecordShapeTest {
  private record Every(
      boolean z, byte b, short s, char c, int i, long j, float f, double d, String text) {}

  private record Empty() {}

  private record Positive(int number) {
    Positive {
      if (number <= 0) {
        throw new ArithmeticException("not positive");
      }
    }
  }

  @SuppressWarnings("ArrayRecordComponent")
  private record Words(String... words) {}

  private static final Every EVERY = new Every(true, (byte) -2, (short) 3, 'x', 5, 6, 7, 8, null);

  @Test
  public void aPrivateRecordIsTakenApartAndMadeAgain() throws IOException {
    RecordShape<Every> shape = RecordShape.of(Every.class);
    Fields fields = new Fields();
    shape.split(EVERY, fields);
    assertThat(fields.values).containsExactly(true, -2, 3, (int) 'x', 5, 6L, 7f, 8d, null);
    assertThat(shape.make(fields)).isEqualTo(EVERY);
    assertThat(shape.components()).extracting(RecordComponent::getName).endsWith("d", "text");
    assertThat(RecordShape.of(Every.class)).isSameAs(shape);
  }

  @Test
  public void aComponentIsBoxedAsItsDeclaredType() {
    RecordShape<Every> shape = RecordShape.of(Every.class);
    List<Object> values = new ArrayList<>();
    for (int field = 0; field < 9; field++) {
      values.add(shape.get(EVERY, field));
    }
    assertThat(values).containsExactly(true, (byte) -2, (short) 3, 'x', 5, 6L, 7f, 8d, null);
    assertThatThrownBy(() -> shape.get(EVERY, 9)).isInstanceOf(IndexOutOfBoundsException.class);
  }

  @Test
  public void recordsMayBeEmptyOrVariadic() throws IOException {
    assertThat(RecordShape.of(Empty.class).make(new Fields())).isEqualTo(new Empty());
    Object words = new String[] {"a", "b"};
    assertThat(RecordShape.of(Words.class).make(new Fields(words)).words()).isSameAs(words);
  }

  @Test
  public void aConstructorsExceptionPassesUnchanged() throws IOException {
    assertThat(RecordShape.of(Positive.class).make(new Fields(1))).isEqualTo(new Positive(1));
    assertThatThrownBy(() -> RecordShape.of(Positive.class).make(new Fields(0)))
        .isExactlyInstanceOf(ArithmeticException.class)
        .hasMessage("not positive");
  }

  @Test
  public void aRecordMayComeFromALoaderThatCannotSeeTheEngine() throws Exception {
    URL classes = Positive.class.getProtectionDomain().getCodeSource().getLocation();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {classes}, null)) {
      Class<?> foreign = loader.loadClass(Positive.class.getName());
      assertThat(RecordShape.of(foreign).make(new Fields(4)))
          .isInstanceOf(foreign)
          .isNotInstanceOf(Positive.class)
          .hasToString("Positive[number=4]");
    }
  }

  @Test
  public void otherClassesAreRefusedByName() {
    assertThatThrownBy(() -> RecordShape.of(String.class))
        .isInstanceOf(DataflowException.class)
        .hasMessage("java.lang.String is not a record class");
  }

  private static final class Fields implements FieldSource, FieldSink {
    final List<Object> values;

    Fields(Object... values) {
      this.values = new ArrayList<>(Arrays.asList(values));
    }

    @Override
    public void putBoolean(int field, boolean value) {
      values.add(field, value);
    }

    @Override
    public void putInt(int field, int value) {
      values.add(field, value);
    }

    @Override
    public void putLong(int field, long value) {
      values.add(field, value);
    }

    @Override
    public void putFloat(int field, float value) {
      values.add(field, value);
    }

    @Override
    public void putDouble(int field, double value) {
      values.add(field, value);
    }

    @Override
    public void putObject(int field, Object value) {
      values.add(field, value);
    }

    @Override
    public boolean getBoolean(int field) {
      return (Boolean) values.get(field);
    }

    @Override
    public int getInt(int field) {
      return (Integer) values.get(field);
    }

    @Override
    public long getLong(int field) {
      return (Long) values.get(field);
    }

    @Override
    public float getFloat(int field) {
      return (Float) values.get(field);
    }

    @Override
    public double getDouble(int field) {
      return (Double) values.get(field);
    }

    @Override
    public Object getObject(int field) {
      return values.get(field);
    }
  }
}
