package dev.tarn.server;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** A function that one protocol made, as the others see it. */
class OneFunctionTest extends Served {
  private static final String GRAVITINO =
      "/api/metalakes/default/catalogs/main/schemas/default/functions";
  private static final String UNITY = "/api/2.1/unity-catalog/functions";
  private static final String PAIMON = "/paimon/v1/main/databases/default/functions";

  @Test
  void aGravitinoFunctionIsChangedThroughPaimonAndReadThroughUnity() {
    server.ok(
        "POST " + GRAVITINO,
        """
        {'name':'twice','functionType':'SCALAR','deterministic':true,'definitions':[{
          'parameters':[{'name':'x','dataType':'integer'}],'returnType':'long',
          'impls':[{'language':'JAVA','runtime':'TRINO','className':'com.example.Twice','resources':{'jars':['/udf.jar']}}]}]}""");
    server.ok(
        "POST " + PAIMON + "/twice",
        """
        {'changes':[{'action':'addDefinition','name':'spark','definition':{'type':'sql','definition':'2 * x'}},
          {'action':'addDefinition','name':'flink','definition':{'type':'sql','definition':'x + x'}}]}""");

    TestServer.Answer unity = server.ok("GET " + UNITY + "/main.default.twice");
    assertThat(unity.text("/routine_definition")).isEqualTo("2 * x");
    assertThat(unity.text("/data_type")).isEqualTo("LONG");
    assertThat(unity.text("/input_params/parameters/0/type_name")).isEqualTo("INT");
    assertThat(server.ok("GET " + PAIMON + "/twice").text("/definitions/trino/fileResources/0/uri"))
        .isEqualTo("/udf.jar");
    assertThat(server.ok("GET " + GRAVITINO + "/twice").all("runtime"))
        .as("Gravitino's clients know no Flink")
        .containsExactly("TRINO", "SPARK");
  }

  @Test
  void aUnityFunctionShowsWhatGravitinoMadeOfIt() {
    server.ok(
        "POST " + UNITY,
        """
        {'function_info':{'name':'rate','catalog_name':'main','schema_name':'default','input_params':{},'data_type':'DECIMAL',
          'full_data_type':'decimal(4,2)','routine_body':'SQL','routine_definition':'0.19','is_deterministic':true}}""");
    assertThat(
            server
                .ok("GET " + GRAVITINO + "?details=true")
                .text("/functions/0/definitions/0/returnType"))
        .isEqualTo("decimal(4,2)");

    server.ok(
        "PUT " + GRAVITINO + "/rate",
        "{'updates':[{'@type':'updateImpl','parameters':[],'runtime':'SPARK','implementation':{'language':'SQL','runtime':'SPARK','sql':'0.21'}}]}");

    assertThat(server.ok("GET " + UNITY + "/main.default.rate").text("/routine_definition"))
        .isEqualTo("0.21");
  }
}
