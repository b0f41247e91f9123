package dev.tarn.formats.plain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.core.format.TableFormat;
import dev.tarn.core.format.TableState;
import dev.tarn.storage.Location;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlainFilesTest {
  @Test
  void aTableIsAsDeclaredAndGetsNoFiles(@TempDir Path folder) {
    assertThat(PlainFiles.all())
        .extracting(TableFormat::name)
        .containsExactly(
            "parquet",
            "orc",
            "json",
            "csv",
            "avro",
            "text",
            "regex",
            "sequencefile",
            "rcfile",
            "hive");
    for (TableFormat format : PlainFiles.all()) {
      for (Location at : List.of(Location.of(folder.resolve("t")), Location.parse("s3://b/t"))) {
        TableDefinition declared =
            TableDefinition.of(format.name(), List.of(Column.of("id", Type.UUID)));
        TableState state = TableState.declared(declared);

        assertThat(format.create(declared, at).write()).isEqualTo(state);
        assertThat(format.register(declared, at)).isEqualTo(state);
        assertThat(format.refresh(state, at)).isEmpty();
      }
    }
    assertThat(folder).isEmptyDirectory();
  }
}
