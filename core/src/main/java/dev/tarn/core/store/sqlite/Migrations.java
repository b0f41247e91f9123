package dev.tarn.core.store.sqlite;

import dev.tarn.api.error.UnsupportedException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** The store's format, as the steps that lead to it. SQLite's {@code user_version} counts them. */
final class Migrations {
  /** A released step never changes. To change the format, add one. */
  private static final List<String> STEPS =
      List.of(
          """
          CREATE TABLE objects (
            id TEXT PRIMARY KEY,
            parent TEXT NOT NULL,
            kind TEXT NOT NULL,
            variant TEXT NOT NULL,
            name_group TEXT NOT NULL,
            name TEXT NOT NULL,
            version INTEGER NOT NULL,
            state TEXT NOT NULL,
            since INTEGER NOT NULL,
            created_by TEXT NOT NULL,
            created_at INTEGER NOT NULL,
            updated_by TEXT NOT NULL,
            updated_at INTEGER NOT NULL,
            body TEXT NOT NULL);
          CREATE UNIQUE INDEX objects_by_name ON objects (parent, name_group, name)
            WHERE state IN ('RESERVED', 'LIVE');
          CREATE INDEX objects_by_kind ON objects (parent, kind, name, variant, state, created_by)
            WHERE state IN ('RESERVED', 'LIVE');
          CREATE INDEX objects_by_parent ON objects (parent, state);
          CREATE INDEX objects_in_transit ON objects (state, since) WHERE state <> 'LIVE';
          CREATE TABLE locations (
            location TEXT NOT NULL,
            object TEXT NOT NULL,
            PRIMARY KEY (location, object)) WITHOUT ROWID;
          CREATE TABLE links (
            target TEXT NOT NULL,
            object TEXT NOT NULL,
            PRIMARY KEY (target, object)
          ) WITHOUT ROWID;
          CREATE TABLE changes (
            position INTEGER PRIMARY KEY AUTOINCREMENT,
            at INTEGER NOT NULL,
            caller TEXT NOT NULL,
            protocol TEXT NOT NULL,
            action TEXT NOT NULL,
            object TEXT NOT NULL,
            name TEXT NOT NULL,
            body TEXT NOT NULL);
          """);

  private Migrations() {}

  /** Brings a store up to date. Each step applies whole or not at all. */
  static void apply(Connection connection, Path file) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      int version;
      try (ResultSet row = statement.executeQuery("PRAGMA user_version")) {
        row.next();
        version = row.getInt(1);
      }
      if (version > STEPS.size()) {
        throw new UnsupportedException(
            "The store %s has format %s, and this Tarn knows formats up to %s. Use a newer Tarn."
                .formatted(file, version, STEPS.size()));
      }
      for (; version < STEPS.size(); version++) {
        statement.executeUpdate(
            "BEGIN IMMEDIATE; %s PRAGMA user_version = %s; COMMIT;"
                .formatted(STEPS.get(version), version + 1));
      }
    }
  }
}
