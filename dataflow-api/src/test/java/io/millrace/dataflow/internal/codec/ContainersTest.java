package io.millrace.dataflow.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import io.millrace.dataflow.internal.codec.RandomValues.Suit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.Test;

public class ContainersTest {
  private record Declared(
      HashSet<String> hashed,
      List<TreeSet<String>> sorted,
      SortedMap<String, Deque<Integer>> queues,
      EnumSet<Suit> suits,
      EnumMap<Suit, Long> counts) {}

  private static final List<String> WORDS = List.of("b", "a");
  private static final Map<String, Integer> COUNTS = Map.of("b", 1, "a", 2);

  private final Wire wire = new Wire();

  @Test
  public void viewsAndImmutableCopiesComeBackAsTheUsualClasses() {
    for (Object list : List.of(WORDS, WORDS.subList(0, 1), ImmutableList.of("a"))) {
      assertThat(wire.asValue(list)).isExactlyInstanceOf(ArrayList.class).isEqualTo(list);
    }
    for (Object set : List.of(COUNTS.keySet(), new HashSet<>(WORDS), Collections.emptySet())) {
      assertThat(wire.asValue(set)).isExactlyInstanceOf(LinkedHashSet.class).isEqualTo(set);
    }
    for (Object map : List.of(COUNTS, new HashMap<>(COUNTS))) {
      assertThat(wire.asValue(map)).isExactlyInstanceOf(LinkedHashMap.class).isEqualTo(map);
    }
    assertThat(wire.asValue(new TreeSet<>(WORDS).headSet("c"))).isInstanceOf(TreeSet.class);
  }

  @Test
  @SuppressWarnings("JdkObsolete") // Programs do use LinkedList.
  public void containersWithABehaviourOfTheirOwnKeepTheirClass() {
    for (Object container :
        List.of(
            new LinkedList<>(WORDS),
            new ArrayDeque<>(WORDS),
            new CopyOnWriteArrayList<>(WORDS),
            new TreeSet<>(WORDS),
            new ConcurrentSkipListSet<>(WORDS),
            EnumSet.of(Suit.HEARTS),
            new TreeMap<>(COUNTS),
            new ConcurrentHashMap<>(COUNTS),
            new ConcurrentSkipListMap<>(COUNTS),
            new EnumMap<>(Map.of(Suit.HEARTS, 1)))) {
      String text = container.toString();
      assertThat(new Wire().asValue(container)).hasSameClassAs(container).hasToString(text);
      assertThat(new Wire().asKey(container)).hasSameClassAs(container).hasToString(text);
    }
  }

  @Test
  public void emptyEnumContainersKeepTheirEnum() {
    assertThat(EnumSet.complementOf(wire.asValue(EnumSet.noneOf(Suit.class))))
        .containsExactly(Suit.values());
    EnumMap<Suit, Integer> map = wire.asValue(new EnumMap<>(Suit.class));
    map.put(Suit.CLUBS, 1);
    assertThat(map).containsOnlyKeys(Suit.CLUBS);
  }

  @Test
  public void keysOfMixedClassesComeBackAsTheUsualOne() {
    wire.key(Set.of("a"));
    Set<String> sorted = new TreeSet<>(WORDS);
    assertThat(wire.asKey(sorted)).isInstanceOf(LinkedHashSet.class).containsExactly("a", "b");
  }

  @Test
  public void componentsComeBackAsTheirDeclaredClasses() {
    Declared record =
        new Declared(
            new HashSet<>(WORDS),
            List.of(new TreeSet<>(WORDS)),
            new TreeMap<>(Map.of("a", new ArrayDeque<>(List.of(2, 1)))),
            EnumSet.noneOf(Suit.class),
            new EnumMap<>(Suit.class));
    for (Declared back : List.of(wire.asValue(record), wire.asKey(record))) {
      assertThat(back).hasToString(record.toString());
      assertThat(back.sorted().get(0).first()).isEqualTo("a");
      assertThat(back.queues().get("a").peekLast()).isEqualTo(1);
      assertThat(EnumSet.complementOf(back.suits())).containsExactly(Suit.values());
    }
  }
}
