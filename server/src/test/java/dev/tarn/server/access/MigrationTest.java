package dev.tarn.server.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.access.Privilege;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.migration.ImportRequest;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.server.TestServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MigrationTest {

  private static final Name TABLE = Name.of("default", "main", "default", "orders");

  @TempDir Path folder;

  @Test
  void onlyAnAdministratorImportsAndOnlyAnOwnerUnregisters() {
    try (TestServer admin = new TestServer(folder.resolve("data"), Map.of("auth", "true"))) {
      Path files = folder.resolve("lake/orders");
      admin
          .tarn()
          .tables()
          .create(
              TABLE,
              TableDefinition.of("iceberg", List.of(Column.of("id", Type.LONG)))
                  .withLocation(files.toString()));
      TestServer ana = admin.addUser("ana");
      admin.grant(
          "ana",
          ObjectKind.METALAKE,
          "default",
          Privilege.CREATE_CATALOG,
          Privilege.USE_CATALOG,
          Privilege.USE_SCHEMA,
          Privilege.MODIFY_TABLE);
      String request = "{'source':'%s','into':['default','lake']}".formatted(files.getParent());

      assertThat(ana.call("POST /api/tarn/v1/imports", request).status()).isEqualTo(403);
      assertThat(
              ana.call("POST /iceberg/v1/main/namespaces/default/tables/orders/unregister")
                  .status())
          .isEqualTo(403);
      assertThatThrownBy(() -> ana.tarn().migration().unregister(TABLE))
          .isInstanceOf(ForbiddenException.class);

      admin
          .tarn()
          .access()
          .setOwner(
              new ObjectRef(ObjectKind.TABLE, TABLE),
              admin.tarn().access().principal(Name.of("default", "ana")));
      assertThat(ana.tarn().migration().unregister(TABLE)).endsWith(".metadata.json");
      List<String> heard = new ArrayList<>();
      admin
          .tarn()
          .migration()
          .importFrom(
              ImportRequest.of(files.getParent().toString(), Name.of("default", "lake")),
              item -> heard.add(item.name()));
      assertThat(heard).containsExactly("lake", "default", "default.orders");
    }
  }
}
