package dev.tarn.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Name;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.error.ConflictException;
import dev.tarn.core.Session;
import dev.tarn.core.history.KeyedRequests;
import dev.tarn.core.objects.KeyedRequest;
import dev.tarn.core.store.body.ReceiptBody;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyedRequestsTest {
  @TempDir Path folder;

  @Test
  void aKeyIsStoredByItsChangesOneTransactionAndForgottenLater() {
    KeyedRequest request;
    try (TestLakehouse lake = new TestLakehouse(folder, 0)) {
      request = lake.tarn.keyedRequests().attempt(UUID.randomUUID(), "digest");
      Session recording = lake.lakehouse.as(lake.tarn.caller().recording(request));
      UUID id =
          recording
              .schemas()
              .create(Name.parse("default.main.once"), SchemaDefinition.empty())
              .id();
      Session copy =
          lake.lakehouse.as(
              lake.tarn
                  .caller()
                  .recording(lake.tarn.keyedRequests().attempt(request.key(), "digest")));
      lake.lakehouse.tidy(() -> false);

      assertThat(lake.tarn.keyedRequests().find(request).map(ReceiptBody::object)).contains(id);
      assertThatThrownBy(() -> copy.schemas().drop(Name.parse("default.main.once"), false))
          .isInstanceOf(ConflictException.class);
      assertThat(lake.tarn.schemas().load(Name.parse("default.main.once")).id()).isEqualTo(id);
    }
    try (TestLakehouse lake = new TestLakehouse(folder, 1)) {
      lake.lakehouse.tidy(() -> false);

      assertThat(lake.store.get(request.attempt())).isEmpty();
    }
  }

  @Test
  void aBackupWithKeysInItRestores(@TempDir Path other) {
    ByteArrayOutputStream backup = new ByteArrayOutputStream();
    try (TestLakehouse lake = new TestLakehouse(folder, 0)) {
      KeyedRequests keys = lake.tarn.keyedRequests();
      keys.settle(keys.attempt(UUID.randomUUID(), "digest"), ReceiptBody.Outcome.REFUSED, "{}");
      lake.tarn.backup(backup);
    }

    assertThat(
            DataFolder.restore(
                    other, FolderOptions.NONE, new ByteArrayInputStream(backup.toByteArray()), true)
                .failures())
        .isEmpty();
  }
}
