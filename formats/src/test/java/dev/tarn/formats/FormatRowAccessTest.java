package dev.tarn.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Name;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.spi.RowAccess;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FormatRowAccessTest {
  private final RowAccess access = ServiceLoader.load(RowAccess.class).findFirst().orElseThrow();

  @Test
  void opensALocalDeltaTable(@TempDir Path folder) {
    assertThat(open("delta", folder.toString()).append(List.of(Row.of(1)).iterator()).rows())
        .isOne();
  }

  @Test
  void saysWhyOtherTablesHaveNoRows() {
    assertThatThrownBy(() -> open("csv", "/data/t"))
        .isInstanceOf(UnsupportedException.class)
        .hasMessageContaining("c.s.t has the format csv");
    assertThatThrownBy(() -> open("delta", "s3://bucket/t"))
        .isInstanceOf(UnsupportedException.class)
        .hasMessageContaining("c.s.t is at s3://bucket/t");
  }

  private TableRows open(String format, String location) {
    TableDefinition definition =
        TableDefinition.of(format, List.of(Column.of("id", Type.INT))).withLocation(location);
    return access.open(
        null,
        new TableInfo(UUID.randomUUID(), Name.of("m", "c", "s", "t"), definition, false, null));
  }
}
