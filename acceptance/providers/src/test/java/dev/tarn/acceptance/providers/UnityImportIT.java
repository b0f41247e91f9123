package dev.tarn.acceptance.providers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.migration.ImportReport;
import dev.tarn.api.migration.ImportReport.Outcome;
import dev.tarn.api.migration.ImportRequest;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class UnityImportIT extends Importing {

  private static final String COLUMN =
      "{'name':'n','type_text':'int','type_name':'INT','position':0,'nullable':true,'type_json':'{\\'name\\':\\'n\\',\\'type\\':\\'integer\\',\\'nullable\\':true,\\'metadata\\':{}}'}";
  private static final String IN = "'catalog_name':'old','schema_name':'shop'";

  private final UnityService unity = SharedServers.UNITY;

  @Test
  void aCatalogArrivesWithAllItsPagesAndNoMoreRightsThanItGave() throws Exception {
    Path files = SharedServers.folder("unity");
    unity.send("POST", "/catalogs", "{'name':'old','comment':'The old one'}");
    unity.send(
        "POST", "/schemas", "{'name':'shop','catalog_name':'old','properties':{'team':'web'}}");
    for (int number = 0; number < 55; number++) {
      unity.send(
          "POST",
          "/tables",
          "{'name':'t%s',%s,'table_type':'EXTERNAL','data_source_format':'CSV','storage_location':'%s','columns':[%s]}"
              .formatted(number, IN, files.resolve("t" + number), COLUMN));
    }
    unity.send(
        "POST",
        "/volumes",
        "{'name':'scans',%s,'volume_type':'EXTERNAL','storage_location':'%s'}"
            .formatted(IN, files.resolve("scans")));
    unity.send(
        "POST",
        "/functions",
        "{'function_info':{'name':'twice',%s,'input_params':{'parameters':[%s]},'data_type':'INT','full_data_type':'int','routine_body':'SQL','routine_definition':'n * 2','parameter_style':'S','is_deterministic':true,'sql_data_access':'NO_SQL','is_null_call':false,'security_type':'DEFINER','specific_name':'twice'}}"
            .formatted(IN, COLUMN));
    for (String user : List.of("ana", "ivan")) {
      unity.send(
          "POST",
          "/api/1.0/unity-control/scim2/Users",
          "{'displayName':'%s','emails':[{'value':'%<s@example.com','primary':true}]}"
              .formatted(user));
    }
    grant("catalog/old", "add", "ana", "'USE CATALOG'");
    grant("schema/old.shop", "add", "ana", "'USE SCHEMA','SELECT'");
    grant("table/old.shop.t0", "add", "ana", "'MODIFY'");
    grant("table/old.shop.t0", "add", "ivan", "'MODIFY'");
    ImportRequest request =
        ImportRequest.of(unity.url(), lake).withProperties(Map.of("token", unity.token()));

    ImportReport report = run(request);

    assertThat(tarn.catalogs().load(lake).comment()).isEqualTo("The old one");
    assertThat(Page.<String>all(page -> tarn.tables().names(in("shop"), page))).hasSize(55);
    assertThat(tarn.filesets().load(in("shop", "scans")).location()).endsWith("/scans");
    assertThat(tarn.functions().load(in("shop", "twice")).definition().deterministic()).isTrue();
    assertThat(grants(ObjectKind.SCHEMA, in("shop")))
        .containsExactlyInAnyOrder(
            "ana@example.com USE_SCHEMA",
            "ana@example.com SELECT_TABLE",
            "ana@example.com SELECT_VIEW");
    assertThat(grants(ObjectKind.TABLE, in("shop", "t0")))
        .containsExactly("ana@example.com MODIFY_TABLE");
    assertThat(remarks(report, "shop.t0"))
        .contains("MODIFY for the user 'ivan@example.com' is left out");
    assertThat(names(report, Outcome.LEFT_OUT)).containsExactly("admin");

    grant("schema/old.shop", "remove", "ana", "'SELECT'");
    assertThat(names(run(request), Outcome.UPDATED)).containsExactly("shop", "shop.t0");
    assertThat(grants(ObjectKind.TABLE, in("shop", "t0"))).isEmpty();

    assertThatThrownBy(() -> run(request.withProperties(Map.of("token", "wrong-s3cret"))))
        .hasMessageContaining("TARN_SOURCE_TOKEN")
        .hasMessageNotContaining("s3cret");
  }

  private void grant(String object, String action, String user, String privileges)
      throws Exception {
    unity.send(
        "PATCH",
        "/permissions/" + object,
        "{'changes':[{'principal':'%s@example.com','%s':[%s],'%s':[]}]}"
            .formatted(user, action, privileges, action.equals("add") ? "remove" : "add"));
  }
}
