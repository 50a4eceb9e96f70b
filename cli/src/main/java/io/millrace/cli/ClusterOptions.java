package io.millrace.cli;

import io.millrace.cluster.Cluster;
import io.millrace.cluster.standalone.JobTrackerDaemon;
import io.millrace.core.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.GenericOptionsParser;

/**
 * The command line of a command that runs or uses the daemons.
 *
 * @param conf the site's files, with the options applied
 * @param options each {@code -Dk=v} and {@code -conf FILE}, wherever it stood
 * @param words all other arguments
 */
record ClusterOptions(Configuration conf, List<String> options, List<String> words) {
  static ClusterOptions parse(Command command, List<String> args)
      throws CommandException, IOException {
    List<String> options = new ArrayList<>();
    List<String> words = new ArrayList<>();
    for (Iterator<String> rest = args.iterator(); rest.hasNext(); ) {
      String arg = rest.next();
      String option = arg.equals("-D") && rest.hasNext() ? arg + rest.next() : arg;
      if (option.startsWith("-D") && option.contains("=")) {
        options.add(option);
      } else if (option.equals("-conf") && rest.hasNext()) {
        options.addAll(List.of(option, existing(rest.next())));
      } else if (option.startsWith("-")) {
        throw CommandException.usage(command);
      } else {
        words.add(arg);
      }
    }
    ConfigurationDefaults.install(List.of());
    Configuration conf = new Configuration();
    var unused = new GenericOptionsParser(conf, options.toArray(new String[0]));
    Settings.validate(conf);
    return new ClusterOptions(conf, options, words);
  }

  private static String existing(String file) throws CommandException {
    if (!Files.isRegularFile(Path.of(file))) {
      throw new CommandException(CommandException.FAILED, "there is no file " + file);
    }
    return Path.of(file).toAbsolutePath().toString();
  }

  Path home() {
    return Settings.HOME.get(conf).toAbsolutePath();
  }

  /** Unless the settings name a jobtracker, takes that of their home, or else the usual one. */
  Configuration withJobTracker() throws IOException {
    if (Cluster.isEmbedded(conf)) {
      String local = JobTrackerDaemon.addressIn(home());
      conf.set(Settings.JOBTRACKER.key(), local != null ? local : JobTrackerDaemon.DEFAULT_ADDRESS);
    }
    return conf;
  }
}
