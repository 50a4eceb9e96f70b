package io.millrace.benchmarks.workload;

import java.io.BufferedOutputStream;
import java.io.OutputStream;
import java.util.SplittableRandom;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.output.CloseShieldOutputStream;

/** Another input, with each file compressed. */
final class Gzipped extends Input {
  private final Input plain;

  Gzipped(Input plain) {
    super("gzip-" + plain.name(), plain.files());
    this.plain = plain;
  }

  @Override
  String fileName(int index) {
    return plain.fileName(index) + ".gz";
  }

  @Override
  Generator generator(SplittableRandom random) {
    Generator content = plain.generator(random);
    return out -> {
      try (OutputStream gzip =
          new BufferedOutputStream(new GZIPOutputStream(CloseShieldOutputStream.wrap(out)))) {
        content.writeFile(gzip);
      }
    };
  }
}
