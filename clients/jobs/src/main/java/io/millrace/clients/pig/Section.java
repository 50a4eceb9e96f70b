package io.millrace.clients.pig;

import io.millrace.clients.Visit;
import java.io.IOException;
import org.apache.pig.EvalFunc;
import org.apache.pig.data.Tuple;

/** The section of a page. */
public final class Section extends EvalFunc<String> {
  @Override
  public String exec(Tuple arguments) throws IOException {
    return Visit.section((String) arguments.get(0));
  }
}
