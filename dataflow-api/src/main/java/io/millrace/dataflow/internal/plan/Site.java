package io.millrace.dataflow.internal.plan;

import java.util.Set;

/**
 * Where the user's program made an operator.
 *
 * @param place file and line
 */
public record Site(String operator, String place) {
  private static final String API = "io.millrace.dataflow.";
  private static final Set<String> BUILDERS =
      Set.of(API + "Dataflow", API + "Dataset", API + "KeyedDataset");

  /** The API method that the user's code is calling. */
  public static Site here() {
    String operator = "";
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      String type = frame.getClassName();
      if (BUILDERS.contains(type)) {
        operator = frame.getMethodName();
      } else if (!operator.isEmpty() && !type.startsWith(API + "HadoopOperator")) {
        return new Site(operator, frame.getFileName() + ":" + frame.getLineNumber());
      }
    }
    return new Site(operator, "an unknown place");
  }

  /** With a few words on this part of the operator. */
  public String as(String role) {
    return operator + " (" + role + ") at " + place;
  }

  @Override
  public String toString() {
    return operator + " at " + place;
  }
}
