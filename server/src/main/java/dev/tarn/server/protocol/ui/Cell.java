package dev.tarn.server.protocol.ui;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.ObjectRef;
import dev.tarn.engine.value.Quantities;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A cell of a table.
 *
 * @param style its CSS classes
 * @param inside what it holds besides its text
 */
record Cell(String text, String style, @Nullable String address, List<Block> inside) {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  static Cell of(@Nullable String text) {
    return styled(requireNonNullElse(text, ""), "");
  }

  static Cell of(Instant time) {
    return styled(time(time), "quiet tight");
  }

  static Cell of(Block inside) {
    return new Cell("", "", null, List.of(inside));
  }

  /** A link, if the object has a page. */
  static Cell of(String text, ObjectRef object) {
    return new Cell(
        text, "name", Kinds.hasPage(object.kind()) ? Link.address(object) : null, List.of());
  }

  static Cell styled(String text, String style) {
    return new Cell(text, style, null, List.of());
  }

  static Cell count(@Nullable Long number) {
    return styled(number == null ? "" : String.format(Locale.ROOT, "%,d", number), "number");
  }

  static Cell size(@Nullable Long bytes) {
    return styled(bytes == null ? "" : Quantities.size(bytes), "number");
  }

  static String time(Instant time) {
    return TIME.format(time);
  }
}
