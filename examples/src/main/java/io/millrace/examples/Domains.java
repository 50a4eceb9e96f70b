package io.millrace.examples;

import com.google.common.base.CharMatcher;
import io.millrace.dataflow.Dataflow;
import io.millrace.dataflow.Dataset;
import io.millrace.dataflow.Order;
import io.millrace.dataflow.Write;
import io.millrace.dataflow.io.Csv;
import java.util.List;
import java.util.Locale;

/**
 * Writes the ten commonest mail domains in lower case, each with its number of rows. A row without
 * an address is skipped, and one with anything but a single address fails the job.
 */
public final class Domains extends DataflowTool {
  static final String USAGE =
      """
      domains [-Dkey=value...] [--explain] CONTACTS OUT
          Lists the top ten mail domains. CONTACTS is CSV with the column email.""";

  private static final CharMatcher NOT_IN_DOMAINS =
      CharMatcher.whitespace().or(CharMatcher.anyOf(",;<>()\"")).precomputed();

  /** What a constructor throws is reported with the row's file and line. */
  record Contact(String email) {
    Contact {
      email = email == null ? "" : CharMatcher.whitespace().trimFrom(email);
      int at = email.indexOf('@');
      boolean single = at > 0 && at == email.lastIndexOf('@') && at < email.length() - 1;
      if (!email.isEmpty() && (!single || NOT_IN_DOMAINS.indexIn(email, at) >= 0)) {
        throw new IllegalArgumentException("\"" + email + "\" is not one address, name@domain");
      }
    }

    String domain() {
      return email.substring(email.indexOf('@') + 1).toLowerCase(Locale.ROOT);
    }
  }

  private record Domain(String name, long contacts) {}

  Domains() {
    super(USAGE);
  }

  @Override
  protected Write build(Dataflow flow, List<String> arguments, String out) {
    Dataset<Domain> commonest =
        flow.read(Csv.of(Contact.class).from(arguments.get(0)))
            .filter(contact -> !contact.email().isEmpty())
            .keyBy(Contact::domain)
            .count()
            .map(Domain::new)
            .top(10, Order.byDescending(Domain::contacts).thenBy(Domain::name));
    return tabSeparated(commonest, Domain.class, out);
  }

  public static void main(String[] args) {
    System.exit(new Domains().run(args));
  }
}
