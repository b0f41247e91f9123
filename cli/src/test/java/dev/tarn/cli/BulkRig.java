package dev.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.Name;
import dev.tarn.api.PageRequest;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.engine.Bulk;
import dev.tarn.engine.Loader;
import dev.tarn.engine.input.InputFiles;
import dev.tarn.engine.input.InputOptions;
import dev.tarn.formats.parquet.Footers;
import dev.tarn.formats.parquet.ParquetFile;
import dev.tarn.formats.rows.Tables;
import dev.tarn.formats.table.Failures;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.TableFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A catalog in which the same work is done twice: by DuckDB however small it is, and row by row.
 */
final class BulkRig implements AutoCloseable {
  static final Bulk ALWAYS = new Bulk(0);

  final Tarn tarn;
  private final Path folder;
  private int names;

  /** What a load gave: the table's columns, rows and remarks, or else its error. */
  record Outcome(String columns, List<Row> rows, List<String> said) {}

  /** An outcome, and whether DuckDB wrote the table's files. */
  record Loaded(Outcome outcome, TableInfo table, boolean inBulk) {}

  BulkRig(Path folder) {
    this.folder = folder;
    this.tarn = Tarn.open(folder.resolve("data"));
  }

  Name newName() {
    return Name.of("default", "main", "default", "t" + names++);
  }

  Path newFile(String ending) {
    return folder.resolve("f[%s]*%s".formatted(names++, ending));
  }

  /** Loads a file both ways, which must agree, and gives what DuckDB's way made. */
  Loaded loadsAlike(Path file, TableDefinition definition, String... flags) {
    Loaded slow = load(Bulk.NEVER, file, definition, flags);
    Loaded fast = load(ALWAYS, file, definition, flags);
    assertThat(slow.inBulk()).isFalse();
    assertThat(fast.outcome().columns()).isEqualTo(slow.outcome().columns());
    assertThat(fast.outcome().said()).isEqualTo(slow.outcome().said());
    if (definition.layout().partitioning().isEmpty()) {
      assertThat(fast.outcome().rows()).isEqualTo(slow.outcome().rows());
    } else {
      assertThat(fast.outcome().rows()).containsExactlyInAnyOrderElementsOf(slow.outcome().rows());
    }
    return fast;
  }

  private Loaded load(Bulk bulk, Path file, TableDefinition definition, String... flags) {
    List<String> said = new ArrayList<>();
    Name name = newName();
    try (InputFiles source =
        InputFiles.open("input", file, InputOptions.ofFlags(List.of(flags)), said::add)) {
      TableInfo table = new Loader(tarn, bulk, said::add).create(name, definition, source).table();
      return new Loaded(
          new Outcome(table.columns().toString(), rows(table), said), table, isByDuckDb(table));
    } catch (InvalidArgumentException e) {
      assertThat(tarn.tables().names(name.parent(), new PageRequest(null, 1000)).items())
          .doesNotContain(name.last());
      return new Loaded(
          new Outcome("", List.of(), List.of(e.getMessage().replace(name.last(), "t"))),
          null,
          false);
    }
  }

  List<Row> rows(TableInfo table) {
    List<Row> rows = new ArrayList<>();
    try (RowReader reader = tarn.rows(table).read()) {
      reader.forEachRemaining(rows::add);
    }
    return rows;
  }

  List<TableFile> files(TableInfo table) {
    return Failures.explain("list", () -> Tables.open(tarn, table).version(null).files(Filter.ALL));
  }

  private boolean isByDuckDb(TableInfo table) {
    return files(table).stream().anyMatch(file -> isByDuckDb(file.location().toPath()));
  }

  static boolean isByDuckDb(Path file) {
    return Failures.explain("read", () -> Footers.of(ParquetFile.local(file)))
        .getFileMetaData()
        .getCreatedBy()
        .startsWith("DuckDB");
  }

  @Override
  public void close() {
    tarn.close();
  }
}
