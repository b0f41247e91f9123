package dev.tarn.core.store.sql;

import dev.tarn.api.error.UnsupportedException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The store's format, as the steps that lead to it. */
final class Migrations {
  /** A released step never changes. To change the format, add one. */
  private static final List<Function<Dialect, String>> STEPS = List.of(Migrations::first);

  private Migrations() {}

  /**
   * The statements that bring a store up to date; empty if it is.
   *
   * @param store names it in an error
   */
  static String from(long version, Dialect dialect, Object store) {
    if (version > latest()) {
      throw new UnsupportedException(
          "The store %s has format %s, and this Tarn knows formats up to %s. Use a newer Tarn."
              .formatted(store, version, latest()));
    }
    return STEPS.stream()
        .skip(version)
        .map(step -> step.apply(dialect))
        .collect(Collectors.joining());
  }

  static int latest() {
    return STEPS.size();
  }

  private static String first(Dialect dialect) {
    String shared =
        """
        CREATE TABLE objects (
          serial {serial},
          id {text} UNIQUE,
          parent {text},
          kind {text},
          variant {text},
          name_group {text},
          name {text},
          version BIGINT NOT NULL,
          state {text},
          since BIGINT NOT NULL,
          created_by {text},
          created_at BIGINT NOT NULL,
          updated_by {text},
          updated_at BIGINT NOT NULL,
          body {text}
        );
        CREATE UNIQUE INDEX objects_by_name ON objects (parent, name_group, name)
          WHERE state IN ('RESERVED', 'LIVE');
        CREATE INDEX objects_by_kind ON objects (parent, kind, name, variant, state, created_by)
          WHERE state IN ('RESERVED', 'LIVE');
        CREATE INDEX objects_by_parent ON objects (parent, state);
        CREATE INDEX objects_in_transit ON objects (state, since) WHERE state <> 'LIVE';
        CREATE TABLE locations (location {text}, object {text}, PRIMARY KEY (location, object)) {clustered};
        CREATE TABLE links (target {text}, object {text}, PRIMARY KEY (target, object)) {clustered};
        CREATE TABLE changes (
          position {integer} PRIMARY KEY,
          at BIGINT NOT NULL,
          object {text},
          scope {text},
          event {text}
        );
        CREATE INDEX changes_by_object ON changes (object, position);
        """;
    return switch (dialect) {
      case SQLITE ->
          shared
                  .replace("{serial}", "INTEGER PRIMARY KEY")
                  .replace("{integer}", "INTEGER")
                  .replace("{text}", "TEXT NOT NULL")
                  .replace("{clustered}", "WITHOUT ROWID")
              + """
          CREATE VIRTUAL TABLE texts
            USING fts5(terms, content = '', contentless_delete = 1, detail = none, tokenize = 'ascii');
          """;
      // The C collation orders by bytes, as SQLite does.
      case POSTGRESQL ->
          shared
                  .replace("{serial}", "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY")
                  .replace("{integer}", "BIGINT")
                  .replace("{text}", "TEXT COLLATE \"C\" NOT NULL")
                  .replace("{clustered}", "")
              + """
          CREATE TABLE texts (serial BIGINT PRIMARY KEY, terms TSVECTOR NOT NULL);
          CREATE INDEX texts_by_term ON texts USING gin (terms);
          CREATE TABLE commits (number BIGINT PRIMARY KEY, touched TEXT NOT NULL);
          """;
    };
  }
}
