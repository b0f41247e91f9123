package dev.tarn.server.protocol.ui;

import dev.tarn.api.spi.VersionSize;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rows and size over time, each drawn in steps in a box of 100 by 100. */
record Chart(List<Series> series) implements Block {
  /** One figure. {@code points} are those of an SVG polyline. */
  record Series(
      String title, String latest, String most, String from, String until, String points) {}

  /** Takes snapshots newest first. A figure that fewer than two of them have is left out. */
  static Chart of(List<VersionSize> snapshots) {
    return new Chart(
        Stream.of(
                series("Rows", snapshots, VersionSize::rows, Cell::count),
                series("Size", snapshots, VersionSize::bytes, Cell::size))
            .flatMap(Optional::stream)
            .toList());
  }

  private static Optional<Series> series(
      String title,
      List<VersionSize> snapshots,
      Function<VersionSize, @Nullable Long> figure,
      Function<Long, Cell> spelling) {
    NavigableMap<Instant, Long> values = new TreeMap<>();
    for (VersionSize snapshot : snapshots) {
      Long value = figure.apply(snapshot);
      if (value != null) {
        values.putIfAbsent(snapshot.version().at(), value);
      }
    }
    if (values.size() < 2) {
      return Optional.empty();
    }
    long most = Collections.max(values.values());
    double start = (double) values.firstKey().toEpochMilli();
    double span = Math.max(1, values.lastKey().toEpochMilli() - start);
    StringBuilder points = new StringBuilder();
    double level = 100;
    for (Map.Entry<Instant, Long> value : values.entrySet()) {
      // The last step keeps some width, and the highest some room above.
      double across = 94 * (value.getKey().toEpochMilli() - start) / span;
      double next = 100 - 94.0 * value.getValue() / Math.max(1, most);
      points.append(
          String.format(Locale.ROOT, "%.1f,%.1f %.1f,%.1f ", across, level, across, next));
      level = next;
    }
    points.append(String.format(Locale.ROOT, "100,%.1f", level));
    return Optional.of(
        new Series(
            title,
            spelling.apply(values.lastEntry().getValue()).text(),
            spelling.apply(most).text(),
            Cell.time(values.firstKey()),
            Cell.time(values.lastKey()),
            points.toString()));
  }
}
