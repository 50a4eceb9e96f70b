package io.millrace.dataflow.internal.plan;

import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.Order;
import io.millrace.dataflow.internal.codec.TypeTable;
import io.millrace.dataflow.internal.ship.Trial;

/** The class that keys or values are declared to have, and the operator that makes them. */
public record Declared(Class<?> type, Site origin) {
  /** Checks that a function can be shipped, and describes its results. */
  public static Declared resultOf(Object function, Site site) {
    return new Declared(Trial.of(function, site), site);
  }

  public static Declared unknown(Site site) {
    return new Declared(Object.class, site);
  }

  /** Fails now if an order's functions cannot be shipped, or its keys cannot be stored. */
  public static void checkKeys(Order<?> order, Site site) {
    for (Order.Term<?> term : order.terms()) {
      if (term.key() != null) {
        resultOf(term.key(), site).checkStorable(site);
      }
    }
  }

  /** Fails now if no such value could be stored, as {@code user} needs to. */
  public void checkStorable(Object user) {
    try {
      TypeTable.check(type);
    } catch (DataflowException e) {
      throw new DataflowException(
          user + " cannot store the results of " + origin + ": " + e.getMessage());
    }
  }
}
