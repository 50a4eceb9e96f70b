package io.millrace.hdfsio.format;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Random;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/** Local files under another scheme, read a few bytes at a time, so that buffers end anywhere. */
public final class TrickleFileSystem extends RawLocalFileSystem {
  static Path path(java.nio.file.Path file) {
    return new Path("trickle", null, file.toString());
  }

  @Override
  public java.net.URI getUri() {
    return java.net.URI.create("trickle:///");
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    return new FSDataInputStream(new Trickle(Files.readAllBytes(pathToFile(path).toPath())));
  }

  private static final class Trickle extends FSInputStream {
    private final byte[] content;
    private final Random sizes;
    private int position;

    Trickle(byte[] content) {
      this.content = content;
      this.sizes = new Random(content.length);
    }

    @Override
    public int read() {
      return position < content.length ? content[position++] & 0xff : -1;
    }

    @Override
    public int read(byte[] target, int offset, int length) {
      if (position >= content.length) {
        return -1;
      }
      int count =
          Math.min(
              1 + sizes.nextInt(1 << sizes.nextInt(5)),
              Math.min(length, content.length - position));
      System.arraycopy(content, position, target, offset, count);
      position += count;
      return count;
    }

    @Override
    public void seek(long target) {
      position = (int) target;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public boolean seekToNewSource(long target) {
      return false;
    }
  }
}
