package dev.tarn.cli.command;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.console.UsageException;
import dev.tarn.cli.output.OutputFormat;
import java.io.IOException;
import java.math.BigInteger;
import java.net.URL;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the values of flags. */
final class Values {
  /** A colon alone is not enough: it is an ordinary character in a file name. */
  private static final Pattern URL = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]*:/.*", Pattern.DOTALL);

  private Values() {}

  /** Applies a parser, whose complaint becomes one about the flag. */
  static <T> T parse(String flag, String text, Function<String, T> parser) {
    try {
      return parser.apply(text);
    } catch (InvalidArgumentException e) {
      throw new UsageException("Cannot read %s. %s".formatted(flag, e.getMessage()));
    }
  }

  /** A URL as it is, or a path made absolute, since a server has another working folder. */
  static @Nullable String location(@Nullable String text, Console console) {
    if (text == null || URL.matcher(text).matches()) {
      return text;
    }
    if (text.isEmpty()) {
      throw new UsageException("A location must not be empty.");
    }
    return console.resolve(text).normalize().toString();
  }

  /** Reads a JSON object. Numbers and booleans in it are kept as they were written. */
  static Map<String, String> properties(String text) {
    Map<String, String> properties = new HashMap<>();
    try (JsonParser json = new JsonFactory().createParser(text)) {
      if (json.nextToken() != JsonToken.START_OBJECT) {
        throw notAnObject();
      }
      while (json.nextToken() != JsonToken.END_OBJECT) {
        String key = json.currentName();
        JsonToken value = json.nextToken();
        if (!value.isScalarValue() || value == JsonToken.VALUE_NULL) {
          throw new UsageException("In --properties, '%s' must be a string.".formatted(key));
        }
        if (properties.put(key, json.getText()) != null) {
          throw new UsageException("In --properties, '%s' is given twice.".formatted(key));
        }
      }
      if (json.nextToken() != null) {
        throw notAnObject();
      }
    } catch (IOException e) {
      throw notAnObject();
    }
    return properties;
  }

  /** Does not quote the text, which may hold secrets. */
  private static UsageException notAnObject() {
    return new UsageException(
        "--properties must be a JSON object, such as '{\"team\": \"data\"}'.");
  }

  /** A whole number that is not negative. */
  static final class Count implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      if (!text.matches("\\d{1,19}") || new BigInteger(text).bitLength() >= Long.SIZE) {
        throw new TypeConversionException(
            "'%s' is not a whole number of 0 or more.".formatted(text));
      }
      return Long.valueOf(text);
    }
  }

  /** Picocli's own converter would offer the constants' Java names too. */
  static final class Output implements ITypeConverter<OutputFormat> {
    @Override
    public OutputFormat convert(String text) {
      for (OutputFormat format : OutputFormat.values()) {
        if (format.toString().equalsIgnoreCase(text)) {
          return format;
        }
      }
      throw new TypeConversionException(
          "'%s' is not one of %s.".formatted(text, Arrays.toString(OutputFormat.values())));
    }
  }
}
