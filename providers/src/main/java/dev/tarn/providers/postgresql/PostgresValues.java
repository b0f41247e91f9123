package dev.tarn.providers.postgresql;

import dev.tarn.api.type.Type;
import dev.tarn.formats.values.EpochMicros;
import dev.tarn.formats.values.PartitionText;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Values as PostgreSQL spells them, in a session whose zone is UTC. */
final class PostgresValues {
  private static final Pattern MOMENT =
      Pattern.compile("(\\d+)-(\\d\\d)-(\\d\\d)(?: ([\\d:.]+)(?:\\+00)?)?( BC)?");

  private PostgresValues() {}

  static @Nullable Object parse(Type type, @Nullable String text) {
    if (text == null) {
      return null;
    }
    Type.Kind kind = type.kind();
    if (kind == Type.Kind.DATE) {
      return moment(text, sign -> LocalDate.ofEpochDay(sign * Integer.MAX_VALUE).atStartOfDay())
          .toLocalDate();
    }
    if (kind == Type.Kind.TIMESTAMP || kind == Type.Kind.TIMESTAMP_NTZ) {
      LocalDateTime moment =
          moment(
              text,
              sign ->
                  LocalDateTime.ofInstant(
                      EpochMicros.toInstant(sign * Long.MAX_VALUE), ZoneOffset.UTC));
      return kind == Type.Kind.TIMESTAMP ? moment.toInstant(ZoneOffset.UTC) : moment;
    }
    if (kind == Type.Kind.TIME) {
      return LocalTime.parse(text);
    }
    if (kind == Type.Kind.BINARY) {
      return HexFormat.of().parseHex(text, 2, text.length());
    }
    return kind == Type.Kind.UUID ? UUID.fromString(text) : PartitionText.parse(type, text);
  }

  /** Empty for a value that PostgreSQL spells otherwise than Java does, or would round. */
  static Optional<String> spell(Object value) {
    Object local = value instanceof Instant instant ? instant.atOffset(ZoneOffset.UTC) : value;
    if (local instanceof TemporalAccessor time
        && ((time.isSupported(ChronoField.YEAR)
                && (time.get(ChronoField.YEAR) < 1 || time.get(ChronoField.YEAR) > 9999))
            || (time.isSupported(ChronoField.NANO_OF_SECOND)
                && time.get(ChronoField.NANO_OF_SECOND) % 1000 != 0))) {
      return Optional.empty();
    }
    return value instanceof byte[] ? Optional.empty() : Optional.of(value.toString());
  }

  /** An infinity becomes the farthest value of its type, which is how DuckDB stores one. */
  private static LocalDateTime moment(String text, Function<Long, LocalDateTime> farthest) {
    Matcher parts = MOMENT.matcher(text);
    if (!parts.matches()) {
      if (!text.endsWith("infinity")) {
        throw new DateTimeException(text);
      }
      return farthest.apply(text.startsWith("-") ? -1L : 1L);
    }
    int year = Integer.parseInt(parts.group(1));
    return LocalDate.of(
            parts.group(5) == null ? year : 1 - year,
            Integer.parseInt(parts.group(2)),
            Integer.parseInt(parts.group(3)))
        .atTime(parts.group(4) == null ? LocalTime.MIDNIGHT : LocalTime.parse(parts.group(4)));
  }
}
