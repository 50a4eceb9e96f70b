package io.millrace.dataflow;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;

/** Lets tasks in different processes wait for each other, so that each process gets one. */
final class Meeting {
  private Meeting() {}

  static void await(String folder, int tasks) throws IOException, InterruptedException {
    Path place = Files.createDirectories(Path.of(folder));
    try (WatchService watcher = place.getFileSystem().newWatchService()) {
      place.register(watcher, ENTRY_CREATE);
      Files.createTempFile(place, "task", "");
      while (place.toFile().list().length < tasks) {
        WatchKey key = watcher.take();
        key.pollEvents();
        key.reset();
      }
    }
  }
}
