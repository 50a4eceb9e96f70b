package io.millrace.cli;

/** Chooses the configuration of reload4j. */
final class Logging {
  private static final String CONFIGURATION = "log4j.configuration";

  private Logging() {}

  /** Selects Millrace's unless the user has one. Must precede the first use of a logger. */
  static void configure() {
    if (System.getProperty(CONFIGURATION) == null
        && ClassLoader.getSystemResource("log4j.properties") == null
        && ClassLoader.getSystemResource("log4j.xml") == null) {
      System.setProperty(CONFIGURATION, "io/millrace/cli/log4j.properties");
    }
  }
}
