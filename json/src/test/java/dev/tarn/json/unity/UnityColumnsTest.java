package dev.tarn.json.unity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class UnityColumnsTest {
  @Test
  void aColumnFromElsewhereIsSpelledAsSparkWould() {
    Type lines =
        Type.array(
            Type.struct(
                Column.of("Sku", Type.STRING), Column.of("unit price", Type.decimal(10, 2))));

    JsonNode json =
        UnityColumns.write(
            List.of(Column.of("id", Type.LONG, "Key").notNull(), Column.of("lines", lines)),
            List.of("id"));

    assertThat(json.get(0).get("type_text").asText()).isEqualTo("bigint");
    assertThat(json.get(0).get("type_json").asText())
        .isEqualTo(
            "{\"name\":\"id\",\"type\":\"long\",\"nullable\":false,\"metadata\":{\"comment\":\"Key\"}}");
    assertThat(json.get(0).get("partition_index").asInt(-1)).isZero();
    assertThat(json.get(1).get("type_text").asText())
        .isEqualTo("array<struct<Sku:string,`unit price`:decimal(10,2)>>");
    assertThat(json.get(1).get("partition_index").isNull()).isTrue();
  }

  @Test
  void aTypeThatUnityLacksIsUserDefinedAndNeverNarrowed() {
    for (Type type :
        List.of(
            Type.UUID,
            Type.TIME,
            new Type.Temporal(Type.Kind.TIMESTAMP, 9),
            new Type.Simple(Type.Kind.UNSIGNED_LONG))) {
      JsonNode json = UnityColumns.write(List.of(Column.of("c", type)), List.of()).get(0);

      assertThat(json.get("type_name").asText()).isEqualTo("USER_DEFINED_TYPE");
      assertThat(UnityColumns.read(List.of(Fields.of(json, ""))).get(0).type()).isEqualTo(type);
    }
  }

  @Test
  void typeTextIsLowerCasedExceptForFieldNames() {
    ObjectNode column =
        (ObjectNode)
            UnityColumns.write(
                    List.of(
                        Column.of(
                            "c",
                            Type.struct(
                                Column.of("Sku", Type.STRING),
                                Column.of("A B", Type.array(Type.INT))))),
                    List.of())
                .get(0);
    column.put("type_text", "STRUCT<Sku: STRING, `A B`:ARRAY<INT> COMMENT 'Keep'>");

    JsonNode json =
        UnityColumns.write(UnityColumns.read(List.of(Fields.of(column, ""))), List.of());

    assertThat(json.get(0).get("type_text").asText())
        .isEqualTo("struct<Sku: string, `A B`:array<int> comment 'Keep'>");
  }

  @Test
  void columnsAreOrderedByPositionAndPartitionsByIndex() {
    List<Fields> columns =
        Stream.of(
                column("b", 1).put("partition_index", 0),
                column("a", 0).put("partition_index", 1),
                column("c", 2))
            .map(column -> Fields.of(column, ""))
            .toList();

    assertThat(UnityColumns.read(columns)).extracting(Column::name).containsExactly("a", "b", "c");
    assertThat(UnityColumns.layout(columns).partitionColumns()).containsExactly("b", "a");
  }

  @Test
  void aTypeThatReadersCannotParseIsRefused() {
    for (String type :
        List.of(
            "'array'",
            "'int'",
            "'strnig'",
            "{'type':'list'}",
            "{'type':'struct'}",
            "{'type':'array','elementType':'string'}",
            "{'type':'array','elementType':'map','containsNull':true}")) {
      ObjectNode column =
          column("c", 0).put("type_json", ("{'name':'c','type':" + type + "}").replace('\'', '"'));
      assertThatThrownBy(() -> UnityColumns.read(List.of(Fields.of(column, ""))))
          .as(type)
          .isInstanceOf(InvalidArgumentException.class)
          .hasMessageContaining("type_json");
    }
  }

  @Test
  void typeTextIsCompletedIfItIsCutShortAndRefusedIfItIsWrong() {
    ObjectNode column =
        column("c", 0).put("type_json", "{\"name\":\"c\",\"type\":\"decimal(10,2)\"}");
    List<Fields> columns = List.of(Fields.of(column, ""));

    column.put("type_text", "DECIMAL");
    assertThat(
            UnityColumns.write(UnityColumns.readDeclared(columns), List.of())
                .at("/0/type_text")
                .asText())
        .isEqualTo("decimal(10,2)");

    column.put("type_text", "decimal(10,");
    assertThatThrownBy(() -> UnityColumns.readDeclared(columns))
        .hasMessageContainingAll("type_text", "decimal(10,2)");
  }

  private static ObjectNode column(String name, int position) {
    return Json.object()
        .put("name", name)
        .put("position", position)
        .put("type_json", "{\"name\":\"" + name + "\",\"type\":\"string\"}");
  }
}
