package dev.tarn.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Change;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.api.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ModelJsonTest {
  @Test
  void everyKindOfTypeAndExpressionSurvives() {
    List<Column> columns = new ArrayList<>();
    for (Type.Kind kind : Type.Kind.values()) {
      columns.add(
          Column.of("c" + columns.size(), example(kind), "about " + kind).withId(columns.size()));
    }
    Expression zero = new Expression.Literal(Type.INT, "0");
    columns.add(
        new Column(
            99, "\ud800 odd\0", Type.INT, false, "", zero, true, Map.of("unity.type_text", "int")));
    Layout layout =
        new Layout(
            List.of(
                Expression.call("bucket", zero, Expression.field("a", "b")),
                new Expression.Unparsed("x + 1")),
            List.of(new Layout.SortOrder(Expression.field("a"), false, true)),
            new Layout.Distribution(
                Layout.Distribution.Strategy.HASH,
                4,
                List.of(new Expression.Literal(Type.NULL, null))),
            List.of(
                new Layout.Index(
                    Layout.Index.Kind.PRIMARY_KEY,
                    null,
                    List.of(new Expression.Field(List.of("a"))))));
    TableDefinition table =
        new TableDefinition("delta", "file:///t", columns, layout, null, Map.of("k", ""));

    byte[] json = Json.bytes(ModelJson.write(table));

    assertThat(ModelJson.read(Json.parse(json, "It"), TableDefinition.class)).isEqualTo(table);
  }

  @Test
  void fieldsOfALaterVersionAreIgnored() {
    assertThat(read("{'@type':'Rename','newName':'x','why':1}", Change.class))
        .isEqualTo(Change.rename("x"));
  }

  @Test
  void anErrorGivesThePathOfTheFieldAtFault() {
    assertThatThrownBy(
            () ->
                read(
                    "{'format':'csv','columns':[{'id':1,'name':'a','type':'intt'}]}",
                    TableDefinition.class))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessage("'columns[0].type' must be a type.");
    assertThatThrownBy(() -> read("{'@type':'SetProperty','property':'k'}", Change.class))
        .hasMessage("'value' is required.");
    assertThatThrownBy(() -> read("{'@type':'String'}", Change.class))
        .hasMessage("'@type' is unknown: String.");
  }

  @Test
  void everyFailureComesBackAsItsOwnException() {
    for (TarnException.Reason reason : TarnException.Reason.values()) {
      assertThat(new Failure(reason, ObjectKind.TABLE, null, "Why").toException().reason())
          .isEqualTo(reason);
    }
  }

  private static <T> T read(String json, Class<T> type) {
    return ModelJson.read(Json.parse(json.replace('\'', '"').getBytes(UTF_8), "It"), type);
  }

  private static Type example(Type.Kind kind) {
    return switch (kind) {
      case DECIMAL -> Type.decimal(38, 9);
      case TIME, TIMESTAMP, TIMESTAMP_NTZ -> new Type.Temporal(kind, 9);
      case CHAR, VARCHAR, FIXED -> new Type.Sized(kind, 3);
      case ARRAY -> new Type.ArrayOf(7, Type.TIMESTAMP, false);
      case MAP -> Type.map(Type.STRING, Type.array(Type.INT));
      case STRUCT -> Type.struct(Column.of("a b", Type.DATE).notNull());
      case UNION -> new Type.Union(List.of(Type.INT, Type.STRING));
      case EXTERNAL, UNPARSED -> new Type.Opaque(kind, "int");
      default -> new Type.Simple(kind);
    };
  }
}
