package dev.tarn.acceptance.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.acceptance.Outcome;
import dev.tarn.acceptance.Server;
import dev.tarn.acceptance.Shell;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Secrets go in, are used and fail, and come out nowhere. The server stands in for a store and for
 * sources, and refuses them all.
 */
class SecretsIT {
  private static final String SECRET = "hush";
  private static final String CATALOGS = "/api/metalakes/default/catalogs";

  private final StringBuilder shown = new StringBuilder();
  private Server server;

  @Test
  void noAnswerPageHistoryOrLogShowsOne(@TempDir Path folder) throws IOException {
    Shell shell = new Shell(folder);
    try (Server started =
        shell.serve("exec tarn serve --verbose --auth --set access-log=access.log")) {
      server = started;
      String token = server.signInAsAdministrator();
      shell.export("TARN_SERVER", server.url()).export("TARN_TOKEN", token);

      Outcome made =
          shell
              .run(
                  "tarn credential create store --endpoint %1$s --access_key_id id --secret_access_key %2$s-key && tarn external_location create lake --url s3://lake --credential_name store"
                      .formatted(server.url(), SECRET))
              .succeeded();
      assertThat(
              call(
                  "POST",
                  "/iceberg/v1/main/namespaces/default/tables",
                  "{'name':'t','location':'s3://lake/t','schema':{'type':'struct','fields':[{'id':1,'name':'id','type':'int','required':false}]}}"))
          .isEqualTo(400);

      federate(
          "bearer",
          "lakehouse-iceberg",
          "'catalog-backend':'rest','uri':'URL/iceberg','token':'SECRET-1','header.X-Api-Key':'SECRET-2'");
      federate(
          "client",
          "lakehouse-iceberg",
          "'catalog-backend':'rest','uri':'URL/iceberg','credential':'ana:SECRET-3'");
      federate(
          "paimon",
          "lakehouse-paimon",
          "'catalog-backend':'rest','uri':'URL/paimon','warehouse':'main','token':'SECRET-4'");
      federate(
          "database",
          "jdbc-postgresql",
          "'jdbc-url':'jdbc:postgresql://HOST/db?password=SECRET-5&loginTimeout=1','jdbc-user':'ana','jdbc-password':'SECRET-6'");
      assertThat(
              call(
                  "PUT",
                  CATALOGS + "/database",
                  "{'updates':[{'@type':'setProperty','property':'jdbc-password','value':'SECRET-7'}]}"))
          .isEqualTo(200);

      assertThat(call("POST", CATALOGS, "{'properties':{'token':SECRET8}}")).isEqualTo(400);
      assertThat(
              call(
                  "POST",
                  "/iceberg/v1/oauth/tokens",
                  "grant_type=client_credentials&client_secret=SECRET-9"))
          .isEqualTo(401);
      call("GET", "/api/version?access_token=SECRET-10", "");
      for (String path :
          List.of(
              CATALOGS + "?details=true",
              "/api/2.1/unity-catalog/catalogs",
              "/api/2.1/unity-catalog/credentials",
              "/api/tarn/v1/changes?after=0")) {
        assertThat(call("GET", path, "")).as(path).isEqualTo(200);
      }
      for (String page :
          List.of(
              "metalake/default?tab=history",
              "catalog/default.database?tab=details",
              "catalog/default.database?tab=history",
              "catalog/default.database/edit",
              "catalog/default.main?tab=connect",
              "catalog/default.bearer")) {
        browse(page, token);
      }
      String log = server.stop().err();

      assertThat(shown + made.out()).contains("password=******").doesNotContain(SECRET, token);
      assertThat(log).contains("The source of the catalog").doesNotContain(SECRET, token);
      assertThat(folder.resolve("access.log"))
          .content()
          .contains("/oauth/tokens")
          .doesNotContain(SECRET, token);
    }
  }

  private void federate(String name, String provider, String properties) {
    assertThat(
            call(
                "POST",
                CATALOGS,
                "{'name':'%s','type':'RELATIONAL','provider':'%s','properties':{%s}}"
                    .formatted(name, provider, properties)))
        .as("%s", shown)
        .isEqualTo(200);
    assertThat(call("GET", CATALOGS + "/" + name + "/schemas", "")).isEqualTo(502);
  }

  private void browse(String page, String token) throws IOException {
    URLConnection connection = URI.create(server.url() + "/ui/" + page).toURL().openConnection();
    connection.setRequestProperty("Cookie", "tarn_session=" + token);
    try (InputStream html = connection.getInputStream()) {
      shown.append(new String(html.readAllBytes(), StandardCharsets.UTF_8));
    }
  }

  private int call(String method, String path, String body) {
    Server.Answer answer =
        server.send(
            method,
            path.replace("SECRET", SECRET),
            body.replace('\'', '"')
                .replace("SECRET", SECRET)
                .replace("URL", server.url())
                .replace("HOST", URI.create(server.url()).getAuthority()));
    shown.append(answer.body());
    return answer.status();
  }
}
