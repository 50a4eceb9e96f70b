package io.millrace.dataflow.internal.files;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import io.millrace.dataflow.DataflowException;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOError;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Replaces some entries below a base folder by several renames, so that a crash loses nothing.
 *
 * <p>A hidden work folder in the base holds {@code new}, from which entries come, and {@code old},
 * to which they go, both laid out like the base. Its {@code journal} exists for as long as the base
 * may be in between. That holds the format's version as an int, and then the entries to remove and
 * those to add, each as a count and as many {@code writeUTF} paths. All are removed before any is
 * added, and the replacement has happened once the last one is.
 */
final class Replacement {
  /** The work folder for the entries of a target. */
  static final String WITHIN = ".millrace-commit";

  /** With the target's name after it, the work folder for a target as a whole. */
  private static final String BESIDE = WITHIN + "-";

  private static final int VERSION = 1;

  private final Folders folders;
  private final Path target;
  private final Path base;
  private final Path work;

  private Replacement(Folders folders, Path target, Path base, String workName) {
    this.folders = folders;
    this.target = target;
    this.base = base;
    work = Locations.child(base, workName);
  }

  /** The replacement of a folder as a whole. */
  static Replacement of(Folders folders, Path target) {
    return new Replacement(folders, target, target.getParent(), BESIDE + target.getName());
  }

  /** The replacement of entries in a folder. */
  static Replacement within(Folders folders, Path target) {
    return new Replacement(folders, target, target, WITHIN);
  }

  /** The folder that is swapped as a whole, if this is the name of a work folder for that. */
  static @Nullable String swappedName(String name) {
    return name.startsWith(BESIDE) ? name.substring(BESIDE.length()) : null;
  }

  private Path inWork(String names) {
    return Locations.child(work, names);
  }

  boolean isPending() throws IOException {
    return folders.exists(inWork("journal"));
  }

  /** Keeps a reader from taking a part of the data for all of it. */
  void checkNotPending() throws IOException {
    if (isPending()) {
      throw new DataflowException(
          "A write of "
              + Locations.show(target)
              + " is being committed, or was interrupted then. "
              + howToRecover());
    }
  }

  private String howToRecover() {
    return "Nothing is lost: what it replaces is in "
        + Locations.show(inWork("old"))
        + ". The next write of the same folder puts that back";
  }

  /** Puts {@code ready} in the place of the base's entry with this name. */
  void swap(Path ready, String name) throws IOException {
    run(ready, inWork("new/" + name), List.of(name), List.of(name));
  }

  /** Removes entries from the base, and adds some of those below {@code ready}. */
  void replace(Path ready, List<String> removed, List<String> added) throws IOException {
    run(ready, inWork("new"), removed, added);
  }

  /** After a failure the base and {@code ready} are as they were, unless this is still pending. */
  private void run(Path ready, Path fresh, List<String> removed, List<String> added)
      throws IOException {
    if (folders.exists(work)) {
      throw new DataflowException(
          "Another job is committing " + Locations.show(target) + " in " + Locations.show(work));
    }
    try {
      folders.create(fresh.getParent());
      folders.move(ready, fresh);
      writeJournal(removed, added);
      for (String entry : removed) {
        folders.create(inWork("old/" + entry).getParent());
        folders.move(Locations.child(base, entry), inWork("old/" + entry));
      }
      for (String entry : added) {
        folders.move(inWork("new/" + entry), Locations.child(base, entry));
      }
      dropJournal();
    } catch (IOException | RuntimeException | IOError e) {
      try {
        if (isPending()) {
          undo(removed, added);
        }
        if (folders.exists(fresh) && folders.exists(ready.getParent())) {
          folders.move(fresh, ready);
        }
        folders.delete(work);
      } catch (IOException second) {
        e.addSuppressed(second);
      }
      throw new IOException(
          "Cannot commit "
              + Locations.show(target)
              + ": "
              + e
              + ". "
              + (isPending() ? howToRecover() : "It is unchanged"),
          e);
    }
    try {
      folders.delete(work);
    } catch (IOException e) {
      LoggerFactory.getLogger(Replacement.class).warn("Committed, but {}", e.getMessage());
    }
  }

  private void dropJournal() throws IOException {
    try {
      folders.delete(inWork("journal"));
    } catch (IOException e) {
      // A remote call can fail after it has had its effect.
      if (isPending()) {
        throw e;
      }
    }
  }

  /** Undoes an interrupted replacement, or clears up after one that had happened. */
  void recover() throws IOException {
    if (isPending()) {
      DataInputStream journal =
          new DataInputStream(new ByteArrayInputStream(folders.read(inWork("journal"))));
      int version = journal.readInt();
      if (version != VERSION) {
        throw new DataflowException(
            Locations.show(work) + " has format " + version + ", which this Millrace cannot read");
      }
      List<String> removed = readEntries(journal);
      List<String> added = readEntries(journal);
      String last = added.get(added.size() - 1);
      if (folders.exists(inWork("new/" + last)) || !folders.exists(Locations.child(base, last))) {
        undo(removed, added);
        LoggerFactory.getLogger(Replacement.class)
            .warn("Undid an interrupted commit of {}", Locations.show(target));
      }
      dropJournal();
    }
    folders.delete(work);
  }

  /** May itself be interrupted and repeated. */
  private void undo(List<String> removed, List<String> added) throws IOException {
    for (int i = added.size() - 1; i >= 0; i--) {
      Path published = Locations.child(base, added.get(i));
      if (!folders.exists(inWork("new/" + added.get(i))) && folders.exists(published)) {
        folders.move(published, inWork("new/" + added.get(i)));
      }
    }
    for (int i = removed.size() - 1; i >= 0; i--) {
      if (folders.exists(inWork("old/" + removed.get(i)))) {
        folders.move(inWork("old/" + removed.get(i)), Locations.child(base, removed.get(i)));
      }
    }
    dropJournal();
  }

  private void writeJournal(List<String> removed, List<String> added) throws IOException {
    ByteArrayDataOutput journal = ByteStreams.newDataOutput();
    journal.writeInt(VERSION);
    for (List<String> entries : List.of(removed, added)) {
      journal.writeInt(entries.size());
      for (String entry : entries) {
        journal.writeUTF(entry);
      }
    }
    try (OutputStream out = folders.newFile(inWork("journal.draft"))) {
      out.write(journal.toByteArray());
    }
    folders.move(inWork("journal.draft"), inWork("journal"));
  }

  private static List<String> readEntries(DataInputStream journal) throws IOException {
    List<String> entries = new ArrayList<>();
    for (int count = journal.readInt(); count > 0; count--) {
      entries.add(journal.readUTF());
    }
    return entries;
  }
}
