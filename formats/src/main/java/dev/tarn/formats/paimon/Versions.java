package dev.tarn.formats.paimon;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.json.Fields;
import dev.tarn.json.paimon.Listing;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/** Pages of numbered files. */
final class Versions {
  private static final Comparator<String> NEWEST_FIRST =
      Comparator.comparing(String::length).thenComparing(Comparator.naturalOrder()).reversed();

  private Versions() {}

  /** Reads only the files of the page that is asked for. */
  static JsonNode page(String field, List<Long> ids, Fields request, Function<Long, Object> read) {
    return Listing.of(request, "pattern")
        .select(field, ids, Object::toString, NEWEST_FIRST, id -> PaimonJson.write(read.apply(id)));
  }
}
