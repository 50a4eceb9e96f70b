package com.example.jobs;

import java.io.File;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import org.apache.hadoop.mapred.JobConf;
import org.slf4j.LoggerFactory;

/** A driver that answers each argument, of the form {@code question:subject}, with a line. */
public final class Probe {
  private Probe() {}

  public static void main(String[] args) throws Exception {
    for (String arg : args) {
      String[] parts = arg.split(":", 2);
      System.out.println(answer(parts[0], parts[1]));
    }
  }

  private static Object answer(String question, String subject) throws Exception {
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    return switch (question) {
      case "echo" -> subject;
      case "setting" -> new JobConf().get(subject);
      case "property" -> System.getProperty(subject);
      case "origin" ->
          loader.loadClass(subject).getProtectionDomain().getCodeSource().getLocation();
      case "file" -> Files.readString(new File(loader.getResource(subject).toURI()).toPath());
      case "heap" -> Runtime.getRuntime().maxMemory() >> 20;
      case "collector" -> ManagementFactory.getGarbageCollectorMXBeans().get(0).getName();
      case "log" -> {
        LoggerFactory.getLogger(Probe.class).info(subject);
        yield "logged";
      }
      case "exit" -> {
        System.exit(Integer.parseInt(subject));
        yield "still running";
      }
      default -> throw new IllegalStateException("no answer to " + question);
    };
  }
}
