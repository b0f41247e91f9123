package dev.tarn.server.protocol.gravitino;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.json.Json;
import dev.tarn.server.Served;
import dev.tarn.server.TestServer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GravitinoTablesTest extends Served {
  private static final String SCHEMAS = "/api/metalakes/default/catalogs/main/schemas";
  private static final String TABLES = SCHEMAS + "/default/tables";
  private static final String COLUMNS =
      """
      'columns':[{'name':'id','type':'integer','nullable':false},{'name':'at','type':'timestamp_tz'},
       {'name':'lines','type':{'type':'list','containsNull':false,'elementType':{'type':'struct','fields':[{'name':'sku','type':'string'}]}}},
       {'name':'to','type':{'type':'struct','fields':[{'name':'city','type':'string'}]}}]""";

  @Test
  void aLayoutComesBackAsItWasSentAndFollowsARename() {
    String layout =
        """
        'partitioning':[{'strategy':'identity','fieldName':['to','city']},{'strategy':'day','fieldName':['at']},
          {'strategy':'bucket','numBuckets':8,'fieldNames':[['id']]},{'strategy':'truncate','width':10,'fieldName':['id']}],
         'sortOrders':[{'direction':'desc','nullOrdering':'nulls_first','sortTerm':{'type':'function','funcName':'bucket',
          'funcArgs':[{'type':'literal','value':'4','dataType':'integer'},{'type':'field','fieldName':['id']}]}}],
         'distribution':{'strategy':'hash','number':0,'funcArgs':[]}""";
    server.ok("POST " + TABLES, "{'name':'t'," + COLUMNS + "," + layout + "}");

    JsonNode table =
        alter("{'@type':'renameColumn','oldFieldName':['id'],'newFieldName':'key'}")
            .json()
            .get("table");

    JsonNode expected =
        Json.parse(
            ("{" + layout + "}").replace("'id'", "'key'").replace('\'', '"').getBytes(UTF_8), "It");
    assertThat(expected.properties())
        .allSatisfy(part -> assertThat(table.get(part.getKey())).isEqualTo(part.getValue()));
  }

  @Test
  void fieldsInsideAListAreChangedByTheirPath() {
    server.ok("POST " + TABLES, "{'name':'t'," + COLUMNS + "}");

    TestServer.Answer altered =
        alter(
            """
            {'@type':'addColumn','fieldName':['lines','element','count'],'type':'integer','position':'first'},
            {'@type':'updateColumnType','fieldName':['lines','element','count'],'newType':'long'},
            {'@type':'updateColumnNullability','fieldName':['lines','element'],'nullable':true}""");

    assertThat(altered.text("/table/columns/2/type/containsNull")).isEqualTo("true");
    assertThat(
            altered.json().at("/table/columns/2/type/elementType/fields").findValuesAsText("type"))
        .containsExactly("long", "string");
  }

  @Test
  void aDefaultNeedsFormatVersionThreeWhichTheSameRequestCanAskFor() {
    server.ok("POST " + TABLES, "{'name':'t'," + COLUMNS + "}");
    String add =
        "{'@type':'addColumn','fieldName':['fee'],'type':'decimal(5,2)','nullable':false,'defaultValue':{'type':'literal','dataType':'decimal(2,1)','value':'1.5'}}";
    assertThat(alter(add).text("/message")).contains("'fee'", "format-version=3");

    TestServer.Answer altered =
        alter(add + ",{'@type':'setProperty','property':'format-version','value':'3'}");

    assertThat(altered.text("/table/columns/4/defaultValue/value")).isEqualTo("1.50");
    assertThat(
            alter("{'@type':'updateColumnDefaultValue','fieldName':['fee']}")
                .json()
                .at("/table/columns/4")
                .has("defaultValue"))
        .isFalse();
  }

  @Test
  void aNameThatIcebergReservesIsRefusedByEitherProtocol() {
    server.ok("POST " + TABLES, "{'name':'t'," + COLUMNS + "}");
    String iceberg = "POST /iceberg/v1/main/namespaces/default/tables";

    assertThat(
            List.of(
                alter("{'@type':'setProperty','property':'uuid','value':'x'}"),
                server.call(
                    iceberg,
                    "{'name':'u','schema':{'type':'struct','fields':[]},'properties':{'snapshot-count':'1'}}"),
                server.call(
                    iceberg + "/t",
                    "{'requirements':[],'updates':[{'action':'set-properties','updates':{'current-schema':'x'}}]}"),
                server.call(
                    iceberg + "/t",
                    "{'requirements':[],'updates':[{'action':'set-properties','updates':{'format-version':'3'}}]}")))
        .allSatisfy(
            answer -> {
              assertThat(answer.status()).isEqualTo(400);
              assertThat(answer.json().toString()).contains("reserved");
            });
  }

  @Test
  void aTableMovesToANestedSchemaButNotOntoATakenName() {
    server.ok("POST " + SCHEMAS, "{'name':'a:b'}");
    server.ok("POST " + TABLES, "{'name':'t'," + COLUMNS + "}");
    server.ok("POST " + TABLES, "{'name':'taken'," + COLUMNS + "}");
    assertThat(alter("{'@type':'rename','newName':'taken'}").text("/type"))
        .isEqualTo("TableAlreadyExistsException");

    alter("{'@type':'rename','newName':'u','newSchemaName':'a:b'}");

    assertThat(server.ok("GET " + SCHEMAS + "/a:b/tables").json().get("identifiers"))
        .hasToString("[{\"namespace\":[\"default\",\"main\",\"a:b\"],\"name\":\"u\"}]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "'columns':[{'name':'n','type':'long unsigned'}] | UNSIGNED_LONG",
        "'columns':[{'name':'n','type':'strnig'}] | strnig",
        "'columns':[{'name':'n','type':'long'},{'name':'n','type':'long'}] | twice",
        "'columns':[{'name':'n','type':'long','autoIncrement':true}] | auto-increment",
        "'columns':[] | columns",
        "'columns':[{'name':'n','type':'long'}],'properties':{'current-snapshot-id':'1'} | reserved",
        "'columns':[{'name':'n','type':'long'}],'partitioning':[{'strategy':'day','fieldName':['n']}] | day",
        "'columns':[{'name':'n','type':'long'}],'partitioning':[{'strategy':'range','fieldName':['n']}] | range(n)",
        "'columns':[{'name':'n','type':'long'}],'distribution':{'strategy':'even','number':4} | bucket(N, column)",
        "'columns':[{'name':'n','type':'date'}],'properties':{'format':'delta'},'partitioning':[{'strategy':'day','fieldName':['n']}] | day(n)",
        "'columns':[{'name':'n','type':'long'}],'properties':{'format':'hudi'} | iceberg"
      })
  void whatAFormatCannotHoldIsRefusedWithTheReason(String table, String reason) {
    TestServer.Answer answer = server.call("POST " + TABLES, "{'name':'t'," + table + "}");

    assertThat(answer.status()).isEqualTo(400);
    assertThat(answer.text("/message")).contains(reason);
    assertThat(server.ok("GET " + TABLES).all("name")).isEmpty();
  }

  private TestServer.Answer alter(String updates) {
    return server.call("PUT " + TABLES + "/t", "{'updates':[" + updates + "]}");
  }
}
