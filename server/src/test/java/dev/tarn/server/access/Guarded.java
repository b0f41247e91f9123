package dev.tarn.server.access;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.access.Privilege;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Type;
import dev.tarn.server.TestServer;
import java.nio.file.Path;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/**
 * A server that asks who is calling, with a user who may use the schema {@code main.default} and do
 * nothing in it.
 */
abstract class Guarded {
  static final Name SCHEMA = Name.of("default", "main", "default");
  static final ObjectRef ANA = new ObjectRef(ObjectKind.USER, Name.of("default", "ana"));

  @TempDir Path folder;
  TestServer admin;
  TestServer ana;

  @BeforeEach
  void start() {
    admin = new TestServer(folder.resolve("data"), Map.of("auth", "true"));
    ana = admin.addUser("ana");
    admin.grant(
        "ana", ObjectKind.CATALOG, "default.main", Privilege.USE_CATALOG, Privilege.USE_SCHEMA);
  }

  @AfterEach
  void stop() {
    admin.close();
  }

  static TableInfo createTable(TestServer by, String name, String format) {
    return by.tarn()
        .tables()
        .create(
            SCHEMA.child(name), TableDefinition.newBuilder(format).column("id", Type.INT).build());
  }

  static ObjectRef table(String name) {
    return new ObjectRef(ObjectKind.TABLE, SCHEMA.child(name));
  }

  static void assertForbidden(ThrowingCallable call) {
    assertThatThrownBy(call).isInstanceOf(ForbiddenException.class);
  }
}
