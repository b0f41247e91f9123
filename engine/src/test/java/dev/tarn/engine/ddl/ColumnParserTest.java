package dev.tarn.engine.ddl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnParserTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a tinyint, b SmallInt, c integer, d bigint    | a BYTE, b SHORT, c INT, d LONG
          a real, b double precision, c bool null       | a FLOAT, b DOUBLE, c BOOLEAN
          a decimal, b numeric(5), c DEC ( 7 , 2 )      | a DECIMAL(10,0), b DECIMAL(5,0), c DECIMAL(7,2)
          a varchar, b character varying(3), c char(2)  | a STRING, b VARCHAR(3), c CHAR(2)
          a timestamp(3) without time zone, b datetime  | a TIMESTAMP_NTZ(3), b TIMESTAMP_NTZ
          a timestamp with local time zone not null     | a TIMESTAMP NOT NULL
          s struct<x:int,y:map<int,array<date>>>        | s STRUCT<x INT, y MAP<INT, ARRAY<DATE>>>
          "a ""b"" c" int, größe int, comment int       | `a "b" c` INT, `größe` INT, comment INT
          u UNION<UUID, FIXED(4), TIME, STRUCT<>>       | u UNION<UUID, FIXED(4), TIME, STRUCT<>>
          """)
  void sqlSpellingsAreUnderstood(String text, String meaning) {
    assertThat(
            ColumnParser.parse(text).stream()
                .map(Column::toString)
                .collect(Collectors.joining(", ")))
        .isEqualTo(meaning);
  }

  @Test
  void aCommentGoesOnEitherSideOfNotNull() {
    assertThat(ColumnParser.parse("a INT NOT NULL COMMENT 'it''s, a', b INT COMMENT '' NOT NULL"))
        .containsExactly(
            Column.of("a", Type.INT, "it's, a").notNull(), Column.of("b", Type.INT, "").notNull());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          ""                 | 1: Expected a name
          order-id INT       | 6: Expected a type
          unit price INT     | 6: 'price' is not a type
          a INT,             | 7: Expected a name, but the text ends
          a INT b INT        | 7: Expected a comma, but found 'b'
          a INT NOT          | 7: Expected a comma
          a INT, a INT       | 8: The name 'a' is used twice
          `a INT             | 1: This ` is never closed
          a DECIMAL(39,0)    | 3: DECIMAL(39,0) needs a precision
          a CHAR(9999999999) | 8: 9999999999 is too large
          a MAP<INT>         | 10: Expected ','
          """)
  void aMistakeIsAnErrorWithItsPosition(String text, String message) {
    assertThatThrownBy(() -> ColumnParser.parse(text)).hasMessageContaining("position " + message);
  }

  @Test
  void nestingIsBounded() {
    int depth = ColumnParser.MAX_DEPTH;
    assertThat(ColumnParser.parse("a " + "ARRAY<".repeat(depth) + "INT" + ">".repeat(depth)))
        .hasSize(1);
    assertThatThrownBy(() -> ColumnParser.parse("a " + "ARRAY<".repeat(100_000)))
        .hasMessageContaining("nest at most");
  }

  @Test
  void namesMayBeQuoted() {
    assertThat(ColumnParser.parseNames("year, `a, b`")).containsExactly("year", "a, b");
  }

  @Test
  void anyTextGivesColumnsOrAPosition() {
    List<String> pieces =
        List.of(
            "a",
            " ",
            " ",
            "a INT",
            " STRING",
            " DECIMAL",
            " ARRAY<",
            " MAP<",
            " STRUCT<",
            " CHAR",
            " TIMESTAMP",
            " WITH",
            " NOT",
            " NULL",
            " COMMENT",
            "(",
            ")",
            "<",
            ">",
            ",",
            ":",
            "`",
            "'",
            "\"",
            "0",
            "7",
            "99999999999",
            "-",
            "٣",
            "\0",
            "\n",
            "\ud83d",
            "😀");
    for (int seed = 0; seed < 20_000; seed++) {
      Random random = new Random(seed * 7919L);
      String text =
          random
              .ints(random.nextInt(9), 0, pieces.size())
              .mapToObj(pieces::get)
              .collect(Collectors.joining());
      try {
        assertThat(ColumnParser.parse(text)).as(text).isNotEmpty();
      } catch (InvalidArgumentException e) {
        assertThat(e).as(text).hasMessageStartingWith("At position ");
      }
    }
  }
}
