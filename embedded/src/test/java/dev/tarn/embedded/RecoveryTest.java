package dev.tarn.embedded;

import static dev.tarn.embedded.TestLakehouse.COLUMNS;
import static dev.tarn.embedded.TestLakehouse.SCHEMA;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.SchemaInfo;
import dev.tarn.api.error.NotEmptyException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.core.format.TableState;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.body.Body;
import dev.tarn.core.store.body.TableBody;
import dev.tarn.formats.delta.DeltaFormat;
import dev.tarn.storage.Location;
import dev.tarn.storage.local.LocalStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each test leaves the store and the files as a crash in the middle of a create would. */
class RecoveryTest {
  @TempDir Path folder;

  @Test
  void aCreateThatHadWrittenItsLogIsCompleted() {
    TableDefinition definition = reserve();
    new DeltaFormat(LocalStorage.INSTANCE)
        .create(definition, Location.parse(definition.location()))
        .write();

    try (TestLakehouse lake = new TestLakehouse(folder, 0)) {
      assertThat(lake.tarn.tables().load(SCHEMA.child("t")).columns())
          .extracting(Column::name)
          .containsExactly("id");
    }
  }

  @Test
  void aCreateThatHadNotLeavesNothing() throws IOException {
    reserve();
    Files.createDirectories(folder.resolve("warehouse/t/_delta_log"));

    try (TestLakehouse lake = new TestLakehouse(folder, 0)) {
      lake.lakehouse.tidy(() -> false);
      assertThat(folder.resolve("warehouse")).isEmptyDirectory();
      assertThat(lake.createDelta(SCHEMA.child("t"), null).name().last()).isEqualTo("t");
    }
  }

  private TableDefinition reserve() {
    String location = Location.of(folder.resolve("warehouse/t")).toString();
    TableDefinition definition = TableDefinition.of("delta", COLUMNS).withLocation(location);
    try (TestLakehouse lake = new TestLakehouse(folder, 0)) {
      SchemaInfo schema = lake.tarn.schemas().load(SCHEMA);
      Body body = new TableBody(TableState.declared(definition), true, List.of(location), null);
      Entry entry =
          new Entry(
              UUID.randomUUID(),
              schema.id(),
              "t",
              1,
              Entry.State.RESERVED,
              Instant.EPOCH,
              schema.audit(),
              null,
              body);
      lake.store.write(
          transaction -> {
            transaction.insert(entry);
            return entry;
          });
      assertThatThrownBy(() -> lake.tarn.tables().load(SCHEMA.child("t")))
          .isInstanceOf(NotFoundException.class);
      assertThatThrownBy(() -> lake.tarn.schemas().drop(SCHEMA, false))
          .isInstanceOf(NotEmptyException.class);
    }
    return definition;
  }
}
