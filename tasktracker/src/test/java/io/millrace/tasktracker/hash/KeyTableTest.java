package io.millrace.tasktracker.hash;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.bytes.Bytes;
import io.millrace.core.task.Pulse;
import io.millrace.tasktracker.memory.AttemptMemory;
import io.millrace.tasktracker.memory.MemoryBudget;
import io.millrace.tasktracker.sort.RecordArena;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class KeyTableTest {
  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  @Test
  public void findsTheLatestRecordOfEachKey() throws IOException {
    agreesWithAMap(-1, 5000);
  }

  @Test
  public void tellsKeysWithOneHashApart() throws IOException {
    agreesWithAMap(0, 300);
  }

  @Test
  public void theKeysOfOnePartitionSpreadOverATable() {
    for (int length : new int[] {8, 9, 16, 17, 40}) {
      byte[] key = new byte[length];
      BitSet slots = new BitSet();
      int inPartition = 0;
      for (long number = 0; number < 1 << 16; number++) {
        Bytes.putLong(key, length - Long.BYTES, number);
        long hash = KeyHash.of(key, 0, length);
        if (hash >>> 60 == 0) {
          inPartition++;
          slots.set((int) hash & 0x1fff);
        }
      }
      // Random hashes would put 4096 keys into 3223 of the 8192 slots.
      assertThat(inPartition).isBetween(3800, 4400);
      assertThat(slots.cardinality()).as("keys of %d bytes", length).isGreaterThan(2900);
    }
  }

  private void agreesWithAMap(int hashMask, int keys) throws IOException {
    MemoryBudget budget = new MemoryBudget(1 << 20, 1);
    Random random = new Random(keys);
    try (AttemptMemory memory =
        new AttemptMemory(budget, folder.getRoot().toPath().resolve("spill"), new Pulse())) {
      RecordArena arena = new RecordArena(memory, 0);
      KeyTable table = new KeyTable(memory, arena);
      for (int round = 0; round < 2; round++) {
        Map<String, Integer> expected = new HashMap<>();
        for (int i = 0; i < 3 * keys; i++) {
          int number = random.nextInt(keys);
          String text = number == 0 ? "" : "k".repeat(number % 200) + number;
          byte[] key = text.getBytes(UTF_8);
          int hash = (int) KeyHash.of(key, 0, key.length) & hashMask;
          table.prefetch(new int[] {hash}, 1);
          assertThat(table.find(hash, key, 0, key.length))
              .isEqualTo(expected.getOrDefault(text, KeyTable.ABSENT));
          table.reserve(1);
          int address = arena.append(key, 0, key.length, 0);
          table.put(table.slotOf(hash, key, 0, key.length), hash, address);
          expected.put(text, address);
        }
        assertThat(table.keys()).isEqualTo(expected.size());
        table.clear();
        arena.clear();
        assertThat(budget.used()).isZero();
      }
    }
  }
}
