package io.millrace.examples.tpch;

import io.millrace.dataflow.Dataflow;
import io.millrace.dataflow.Dataset;
import io.millrace.dataflow.io.Csv;
import java.math.BigDecimal;

/** A folder of dbgen's files, each read into any record whose components are among its columns. */
record Tables(Dataflow flow, String folder) {
  static BigDecimal discounted(BigDecimal price, BigDecimal discount) {
    return price.multiply(BigDecimal.ONE.subtract(discount));
  }

  <T> Dataset<T> lineItems(Class<T> type) {
    return read(
        "lineitem",
        type,
        "orderKey partKey suppKey lineNumber quantity extendedPrice discount tax returnFlag"
            + " lineStatus shipDate commitDate receiptDate shipInstruct shipMode comment");
  }

  <T> Dataset<T> orders(Class<T> type) {
    return read(
        "orders",
        type,
        "orderKey custKey orderStatus totalPrice orderDate orderPriority clerk shipPriority"
            + " comment");
  }

  <T> Dataset<T> customers(Class<T> type) {
    return read(
        "customer", type, "custKey name address nationKey phone acctBal mktSegment comment");
  }

  <T> Dataset<T> suppliers(Class<T> type) {
    return read("supplier", type, "suppKey name address nationKey phone acctBal comment");
  }

  <T> Dataset<T> nations(Class<T> type) {
    return read("nation", type, "nationKey name regionKey comment");
  }

  <T> Dataset<T> regions(Class<T> type) {
    return read("region", type, "regionKey name comment");
  }

  private <T> Dataset<T> read(String table, Class<T> type, String columns) {
    Csv<T> format = Csv.of(type).separator('|').noQuotes().columns(columns.split(" "));
    return flow.read(format.from(folder + "/" + table + ".tbl"));
  }
}
