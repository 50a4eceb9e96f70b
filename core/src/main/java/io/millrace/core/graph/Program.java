package io.millrace.core.graph;

/**
 * Code for a tasktracker to run without depending on it.
 *
 * @param className a public class on the engine's class path with a public no-argument constructor
 * @param payload what that class needs to know, in a form of its own
 */
public record Program(String className, Payload payload) {
  public static Program of(Class<?> type, Payload payload) {
    return new Program(type.getName(), payload);
  }
}
