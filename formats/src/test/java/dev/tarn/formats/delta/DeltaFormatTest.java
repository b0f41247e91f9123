package dev.tarn.formats.delta;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.core.format.TableState;
import dev.tarn.core.storage.Location;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeltaFormatTest {
  @TempDir Path folder;

  @Test
  void createsAndRegisters() {
    TableDefinition d =
        TableDefinition.of(
                "delta",
                List.of(
                    Column.of("a b", Type.INT, "x"),
                    Column.of("t", Type.array(new Type.Sized(Type.Kind.VARCHAR, 3)))))
            .withComment("hi");
    Location location = Location.of(folder.resolve("a b%20"));
    TableState state = new DeltaFormat().create(d, location);
    assertThat(state.definition().comment()).isEqualTo("hi");
    assertThat(Columns.shape(state.definition().columns())).isEqualTo(Columns.shape(d.columns()));
    assertThat(new DeltaFormat().refresh(state, location)).isEmpty();
    assertThat(new DeltaFormat().register(TableDefinition.of("delta", List.of()), location))
        .isEqualTo(state);
  }
}
