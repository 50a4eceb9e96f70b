package io.millrace.dataflow.internal.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import java.io.ByteArrayOutputStream;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * A folder named {@code key=value}, escaped as Hive and Spark do. They store an empty value as
 * null; here it is {@code key=}, so that it reads back.
 */
record PartitionFolder(String key, @Nullable String value) {
  private static final String NULL = "__HIVE_DEFAULT_PARTITION__";
  private static final String ESCAPED = "\"#%'*/:=?\\{[]^\u007f";
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  /** Null for any other folder. */
  static @Nullable PartitionFolder parse(String name) {
    int sign = name.indexOf('=');
    if (sign <= 0) {
      return null;
    }
    String value = name.substring(sign + 1);
    return new PartitionFolder(
        unescape(name.substring(0, sign)), value.equals(NULL) ? null : unescape(value));
  }

  String name() {
    if (value == null) {
      return escape(key) + "=" + NULL;
    }
    return escape(key) + "=" + (value.equals(NULL) ? "%5F" + NULL.substring(1) : escape(value));
  }

  private static String escape(String text) {
    StringBuilder escaped = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || ESCAPED.indexOf(c) >= 0) {
        escaped.append('%').append(HEX.toHexDigits((byte) c));
      } else {
        escaped.append(c);
      }
    }
    return escaped.toString();
  }

  private static String unescape(String text) {
    StringBuilder plain = new StringBuilder(text.length());
    int i = 0;
    while (i < text.length()) {
      if (!isEscape(text, i)) {
        plain.append(text.charAt(i++));
        continue;
      }
      ByteArrayOutputStream run = new ByteArrayOutputStream();
      for (; isEscape(text, i); i += 3) {
        run.write(HexFormat.fromHexDigits(text, i + 1, i + 3));
      }
      // Hive escapes only ASCII. Arrow and DuckDB escape the UTF-8 bytes of the rest as well.
      plain.append(run.toString(Utf8.isWellFormed(run.toByteArray()) ? UTF_8 : ISO_8859_1));
    }
    return plain.toString();
  }

  private static boolean isEscape(String text, int at) {
    return at + 2 < text.length()
        && text.charAt(at) == '%'
        && HexFormat.isHexDigit(text.charAt(at + 1))
        && HexFormat.isHexDigit(text.charAt(at + 2));
  }
}
