package io.millrace.dataflow.internal.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonParser.NumberType;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.primitives.Primitives;
import io.millrace.dataflow.internal.text.BadValue;
import io.millrace.dataflow.internal.text.Cells;
import io.millrace.dataflow.internal.text.Spelling;
import io.millrace.dataflow.internal.text.Spelling.DecimalMark;
import java.io.IOException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A type that {@link Cells} knows. JSON has no NaN or infinity, so these are written as strings.
 */
final class ScalarBinding extends Binding {
  private final Class<?> boxed;
  private final Cells.Parser ofString;
  private final Cells.Parser ofLiteral;
  private final Function<Object, String> formatter;

  ScalarBinding(Class<?> type, Spelling spelling) {
    boxed = Primitives.wrap(type);
    ofString = Cells.parser(type, spelling);
    ofLiteral = Cells.parser(type, spelling.withDecimalMark(DecimalMark.POINT));
    formatter = Cells.formatter(type, spelling);
  }

  @Override
  @Nullable Object absent() {
    return parse(ofLiteral, null);
  }

  @Override
  @Nullable Object readPresent(JsonParser json) throws IOException {
    JsonToken token = json.currentToken();
    if (token == JsonToken.VALUE_STRING) {
      return boxed == String.class ? json.getText() : parse(ofString, json.getText());
    } else if (!token.isScalarValue()) {
      throw unexpected("a single value", json);
    }
    Object plain = token.isNumeric() ? plainNumber(json) : null;
    return plain != null ? plain : parse(ofLiteral, json.getText());
  }

  /** Returns null unless the number surely fits. */
  private @Nullable Object plainNumber(JsonParser json) throws IOException {
    if (boxed == Double.class) {
      double value = json.getDoubleValue();
      return value != 0 && Double.isFinite(value) ? value : null;
    } else if (json.currentToken() != JsonToken.VALUE_NUMBER_INT) {
      return null;
    } else if (boxed == Long.class && json.getNumberType() != NumberType.BIG_INTEGER) {
      return json.getLongValue();
    }
    return boxed == Integer.class && json.getNumberType() == NumberType.INT
        ? json.getIntValue()
        : null;
  }

  static @Nullable Object parse(Cells.Parser parser, @Nullable String text) {
    try {
      return parser.parse(text);
    } catch (IllegalArgumentException e) {
      throw new BadValue(null, text, e.getMessage());
    }
  }

  @Override
  void writePresent(Object value, JsonGenerator json) throws IOException {
    if (value instanceof Boolean truth) {
      json.writeBoolean(truth);
    } else if (value instanceof Long || value instanceof Integer) {
      json.writeNumber(((Number) value).longValue());
    } else if (value instanceof Number number && isFinite(number)) {
      json.writeNumber(Cells.format(number));
    } else {
      json.writeString(formatter.apply(value));
    }
  }

  private static boolean isFinite(Number number) {
    boolean floating = number instanceof Double || number instanceof Float;
    return !floating || Double.isFinite(number.doubleValue());
  }
}
