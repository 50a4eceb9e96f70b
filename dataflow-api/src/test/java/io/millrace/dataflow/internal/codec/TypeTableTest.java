package io.millrace.dataflow.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.core.bytes.ByteSink;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.codec.RandomValues.Suit;
import java.lang.reflect.Constructor;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.MD5Hash;
import org.apache.hadoop.io.MapWritable;
import org.apache.hadoop.io.Text;
import org.junit.Test;

public class TypeTableTest {
  private sealed interface Shape {}

  private record Circle(int size) implements Shape {}

  private record Square(int size) implements Shape {}

  private record Drawing(Shape first, List<Shape> rest) {}

  private final Wire wire = new Wire();
  private final TypeTable table = new TypeTable(getClass().getClassLoader());

  @Test
  public void theRecordsOfASealedInterfaceKeepTheirClasses() {
    Drawing drawing = new Drawing(new Square(1), List.of(new Circle(1), new Square(1)));
    assertThat(wire.asValue(drawing)).isEqualTo(drawing);
    assertThat(wire.asKey(drawing)).isEqualTo(drawing);
    assertThat(wire.key(new Circle(1))).isNotEqualTo(wire.key(new Square(1)));
  }

  @Test
  public void anyWritableComesBack() {
    MD5Hash hash = MD5Hash.digest("text");
    assertThat(wire.asKey(hash)).isEqualTo(hash);
    MapWritable map = new MapWritable();
    map.put(new Text("a"), new IntWritable(1));
    assertThat(wire.asValue(map)).isEqualTo(map);
  }

  @Test
  public void namesAreThoseOfUsersClassesAlone() {
    wire.asValue(List.of("a", 1L, new Text(), new Circle(1), Suit.HEARTS));
    assertThat(wire.writers.names()).containsExactly(Suit.class.getName(), Circle.class.getName());
  }

  @Test
  public void keysDoNotDependOnWhatATableHasMet() {
    wire.key(new Square(1));
    assertThat(wire.key(new Circle(1))).isEqualTo(new Wire().key(new Circle(1)));
  }

  @Test
  public void twoNamesWithOneIdAreRefused() {
    Map<Integer, String> names = new HashMap<>();
    String first = null;
    String name = null;
    for (int i = 0; first == null; i++) {
      name = "org.example.Row" + i;
      first = names.put(TypeTable.idOf(name), name);
    }
    table.addNames(List.of(first, first));
    List<String> second = List.of(name);
    assertThatThrownBy(() -> table.addNames(second))
        .isInstanceOf(DataflowException.class)
        .hasMessageContainingAll(first, name, "Rename");
  }

  @Test
  public void aClassThatTheTableWasNotToldOfIsNeverGuessed() {
    byte[] key = wire.key(new Circle(1));
    table.addNames(List.of(Square.class.getName()));
    assertThatThrownBy(() -> table.newCodec().readKey(key, 0)).hasMessageContaining("class id");
  }

  @Test
  public void classesAreReadThroughTheTablesLoader() throws Exception {
    byte[] key = wire.key(new Circle(3));
    URL classes = Circle.class.getProtectionDomain().getCodeSource().getLocation();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {classes}, null)) {
      TypeTable foreign = new TypeTable(loader);
      foreign.addNames(wire.writers.names());
      Constructor<?> constructor =
          loader.loadClass(Circle.class.getName()).getDeclaredConstructor(int.class);
      constructor.setAccessible(true);
      assertThat(foreign.newCodec().readKey(key, 0)).isEqualTo(constructor.newInstance(3));
      assertThatThrownBy(() -> foreign.newCodec().writeValue(new Circle(3), new ByteSink(0)))
          .hasMessageContainingAll("Two class loaders", Circle.class.getName());
    }
  }
}
