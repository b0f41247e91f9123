package dev.tarn.core.store.sql;

import java.util.List;
import java.util.stream.Collectors;

/** The SQL that the two databases do not share. */
enum SqlDialect {
  SQLITE(
      "+",
      "INSERT INTO texts (rowid, terms) SELECT serial, ? FROM objects WHERE id = ?",
      "DELETE FROM texts WHERE rowid = (SELECT serial FROM objects WHERE id = ?)",
      "SELECT id FROM texts CROSS JOIN objects ON serial = texts.rowid WHERE texts MATCH ? ORDER BY texts.rowid LIMIT ? OFFSET ?",
      "\"%s\"*",
      " "),
  POSTGRESQL(
      "",
      "INSERT INTO texts (serial, terms) SELECT serial, array_to_tsvector(string_to_array(?, ' ')) FROM objects WHERE id = ?",
      "DELETE FROM texts WHERE serial = (SELECT serial FROM objects WHERE id = ?)",
      "SELECT id FROM texts JOIN objects USING (serial) WHERE terms @@ CAST(? AS tsquery) ORDER BY serial LIMIT ? OFFSET ?",
      "'%s':*",
      " & ");

  /** What keeps the planner from choosing an index by the column that follows. */
  final String unindexed;

  /** Takes an object's terms, and its id. */
  final String addText;

  /** Takes an object's id. */
  final String removeText;

  /** Takes what {@link #textQuery} gives, a limit and an offset. */
  final String findText;

  private final String prefix;
  private final String and;

  SqlDialect(
      String unindexed,
      String addText,
      String removeText,
      String findText,
      String prefix,
      String and) {
    this.unindexed = unindexed;
    this.addText = addText;
    this.removeText = removeText;
    this.findText = findText;
    this.prefix = prefix;
    this.and = and;
  }

  /** Terms hold only letters and digits, and so need no escapes. */
  String textQuery(List<String> terms) {
    return terms.stream().map(term -> prefix.replace("%s", term)).collect(Collectors.joining(and));
  }
}
