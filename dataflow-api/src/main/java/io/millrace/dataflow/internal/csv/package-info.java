/**
 * Delimited text. {@code RowScanner} cuts UTF-8 bytes into fields, {@code LayoutFinder} learns from
 * the top of each file what they mean, and {@code RowDecoder} makes records of them. {@code
 * QuoteSurvey} tells a piece whether it starts inside quotes.
 */
package io.millrace.dataflow.internal.csv;
