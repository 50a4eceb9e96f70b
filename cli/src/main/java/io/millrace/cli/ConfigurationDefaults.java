package io.millrace.cli;

import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.util.ConfigUtil;

/** Makes every {@link Configuration} that a driver creates choose Millrace. */
final class ConfigurationDefaults {
  private static final String FRAMEWORK = MRConfig.FRAMEWORK_NAME + "=";

  private ConfigurationDefaults() {}

  /**
   * Also registers Hadoop's own default files now. Left to itself Hadoop adds them as its classes
   * load, and each time parses again every configuration that exists.
   */
  static void install(List<String> driverArgs) {
    // A real cluster would receive these defaults with the job, and lacks the classes they name.
    if (choosesAnotherFramework(driverArgs)) {
      return;
    }
    // Later files win, and only core-site.xml is registered already.
    if (!coreSiteNamesLocalFileSystem()) {
      Configuration.addDefaultResource("io/millrace/cli/local-files.xml");
    }
    Configuration.addDefaultResource("io/millrace/cli/client-sleeps.xml");
    HdfsConfiguration.init();
    ConfigUtil.loadResources();
    Configuration.addDefaultResource("io/millrace/cli/framework.xml");
  }

  private static boolean choosesAnotherFramework(List<String> args) {
    boolean another = false;
    String previous = "";
    for (String arg : args) {
      String option = previous.equals("-D") ? "-D" + arg : arg;
      if (option.startsWith("-D" + FRAMEWORK)) {
        another = !option.equals("-D" + FRAMEWORK + "millrace");
      }
      previous = arg;
    }
    return another;
  }

  private static boolean coreSiteNamesLocalFileSystem() {
    Configuration site = new Configuration(false);
    site.addResource("core-site.xml");
    site.addResource("hadoop-site.xml");
    return site.getRaw("fs.file.impl") != null;
  }
}
