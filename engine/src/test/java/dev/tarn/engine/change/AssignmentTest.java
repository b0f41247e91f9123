package dev.tarn.engine.change;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import dev.tarn.api.Name;
import dev.tarn.api.type.Column;
import dev.tarn.engine.ddl.ColumnParser;
import dev.tarn.engine.duckdb.Limits;
import dev.tarn.engine.duckdb.Sql;
import dev.tarn.engine.sql.Binder;
import dev.tarn.engine.sql.BoundQuery;
import dev.tarn.engine.sql.Execution;
import dev.tarn.engine.sql.Scope;
import dev.tarn.engine.sql.text.QueryText;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AssignmentTest {
  private static final Name TABLE = Name.of("default", "main", "default", "t");

  /** A type, and values for it. One without an arrow to what it becomes is refused. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "INT: 2.0 -> 2; '7' -> 7; 1.5; '1.5'; 3000000000; 'x'; DATE '2030-01-01'",
        "DECIMAL(4,2): 0.1::DOUBLE -> 0.10; '1.500' -> 1.50; 1.005; '1.005'; 100; 1 / 3",
        "FLOAT: 0.1 -> 0.1; 16777217; 1e300; '1e300'",
        "VARCHAR(3): 12 -> 12; 'four'",
        "DATE: TIMESTAMP '2030-01-01' -> 2030-01-01; '2030-01-01 10:00'; TIMESTAMP '2030-01-01 10:00:00'; 'infinity'",
        "TIMESTAMP_NTZ(3): '2030-01-01 10:00:00.123' -> 2030-01-01 10:00:00.123; '2030-01-01 10:00:00+02'; TIMESTAMP '2030-01-01 10:00:00.1234'",
        "TIMESTAMP: '2030-01-01 10:00:00+02' -> 2030-01-01 08:00:00+00; '2030-01-01 10:00:00.1234567'",
        "TIMESTAMP(9): '2030-01-01 10:00:00.123456789+02' -> 2030-01-01 08:00:00.123456789+00; DATE '2030-01-01' -> 2030-01-01 00:00:00+00; 'infinity'",
        "TIMESTAMP_NTZ(9): TIMESTAMP '2030-01-01 10:00:00' -> 2030-01-01 10:00:00; '2030-01-01 10:00:00.1234567891'",
        "ARRAY<INT>: [1.0] -> [1]; [] -> []; [1.5]; '[1.5]'",
        "MAP<STRING, INT>: MAP {'a': 1.0} -> {a=1}; MAP {'a': 1.5}",
        "STRUCT<a INT, b INT>: {'B': 2} -> {'a': NULL, 'b': 2}; (1, 2) -> {'a': 1, 'b': 2}; {'a': 1.5}"
      })
  void aValueIsNeitherRoundedNorCut(String cases) {
    List<String> parts = Splitter.on(": ").limit(2).splitToList(cases);
    Column column = Column.of("c", ColumnParser.parseType(parts.get(0)));
    try (Execution execution = new Execution(Limits.forQueries(), remark -> {})) {
      for (String value : Splitter.on("; ").split(parts.get(1))) {
        List<String> sides = Splitter.on(" -> ").splitToList(value);
        if (sides.size() == 2) {
          assertThat(assigned(execution, sides.get(0), column)).as(value).isEqualTo(sides.get(1));
        } else {
          assertThatThrownBy(() -> assigned(execution, value, column), "%s", value)
              .hasMessageContaining("does not fit the column c of main.default.t");
        }
      }
    }
  }

  private static String assigned(Execution execution, String value, Column column) {
    // The query names no table, so it needs no catalog.
    Scope scope = Scope.confined(null, TABLE.parent(), Scope.ViewOwners.NONE);
    BoundQuery query = new Binder(execution, scope).bind(QueryText.typed("SELECT " + value));
    String sql = new Assignment(TABLE, column).of(Sql.column(0), query.columns().get(0).type());
    QueryText text =
        query.select(query.columns(), List.of("(" + sql + ")::VARCHAR"), "").plan().text();
    return execution.run(text, row -> row.getString(1)).get(0);
  }
}
