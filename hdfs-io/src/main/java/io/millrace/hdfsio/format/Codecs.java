package io.millrace.hdfsio.format;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeys;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** Finds the codec of a file, mostly without making a {@link CompressionCodecFactory}. */
final class Codecs {
  /**
   * The extensions of the codecs that Hadoop finds as services, which it does once for a JVM. A
   * foreign codec could make its extension depend on the job, so it counts as matching any name.
   */
  private static volatile @Nullable List<String> serviceExtensions;

  private Codecs() {}

  static @Nullable CompressionCodec forFile(Path file, Configuration conf) {
    boolean listed =
        !conf.getTrimmed(CommonConfigurationKeys.IO_COMPRESSION_CODECS_KEY, "").isEmpty();
    return listed || hasServiceExtension(file, conf)
        ? new CompressionCodecFactory(conf).getCodec(file)
        : null;
  }

  static boolean isHadoops(Class<?> codec) {
    return codec.getPackage() == CompressionCodec.class.getPackage();
  }

  private static boolean hasServiceExtension(Path file, Configuration conf) {
    List<String> extensions = serviceExtensions;
    if (extensions == null) {
      extensions = findServiceExtensions(conf);
      serviceExtensions = extensions;
    }
    String name = file.getName().toLowerCase(Locale.ROOT);
    for (String extension : extensions) {
      if (name.endsWith(extension)) {
        return true;
      }
    }
    return false;
  }

  private static List<String> findServiceExtensions(Configuration conf) {
    List<String> extensions = new ArrayList<>();
    for (Class<? extends CompressionCodec> codec : CompressionCodecFactory.getCodecClasses(conf)) {
      extensions.add(
          isHadoops(codec) ? ReflectionUtils.newInstance(codec, conf).getDefaultExtension() : "");
    }
    // Without any service, the factory falls back on codecs of its own choice.
    return extensions.isEmpty() ? List.of("") : extensions;
  }
}
