package dev.tarn.acceptance.providers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Change;
import dev.tarn.api.DropMode;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.migration.ImportReport;
import dev.tarn.api.migration.ImportReport.Outcome;
import dev.tarn.api.migration.ImportRequest;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadataParser;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A new metalake to import into, and ways to read a report. */
abstract class Importing {

  final Tarn tarn = SharedServers.TARN;
  final Name metalake = Name.of(SharedServers.fresh("home"));
  final Name lake = metalake.child("lake");

  @BeforeEach
  final void createMetalake() {
    tarn.metalakes().create(metalake.last(), null, Map.of());
  }

  /** Frees the names of its users, which mean one person across metalakes. */
  @AfterEach
  final void dropMetalake() {
    tarn.metalakes().drop(metalake.last(), DropMode.FORCE);
  }

  /** Imports, and requires that nothing fails. */
  final ImportReport run(ImportRequest request) {
    ImportReport report = tarn.migration().importFrom(request);
    assertThat(report.with(Outcome.FAILED)).isEmpty();
    return report;
  }

  final Name in(String... path) {
    return new Name(Stream.concat(lake.parts().stream(), Stream.of(path)).toList());
  }

  static List<String> names(ImportReport report, Outcome outcome) {
    return report.with(outcome).stream().map(ImportReport.Item::name).toList();
  }

  static String remarks(ImportReport report, String name) {
    return report.items().stream()
        .filter(item -> item.name().equals(name))
        .flatMap(item -> item.remarks().stream())
        .collect(Collectors.joining(" "));
  }

  /** Such as {@code ana SELECT_TABLE}, with a minus before a privilege that is denied. */
  final List<String> grants(ObjectKind kind, Name name) {
    return tarn.access().on(new ObjectRef(kind, name)).stream()
        .map(
            grant ->
                grant.principal().name().last() + (grant.denied() ? " -" : " ") + grant.privilege())
        .toList();
  }

  final String owner(ObjectKind kind, Name name) {
    ObjectRef owner = tarn.access().owner(new ObjectRef(kind, name));
    return owner == null ? null : owner.name().last();
  }

  final void assertReadOnly(Name table) {
    assertThatThrownBy(() -> comment(table))
        .isInstanceOf(ForbiddenException.class)
        .hasMessageContaining("--take_over");
  }

  final void comment(Name table) {
    tarn.tables().alter(table, List.of(Change.updateComment("Changed in Tarn")));
  }

  /** Commits a file that holds one row, and that nobody reads. */
  static void append(Table table) {
    table
        .newFastAppend()
        .appendFile(
            DataFiles.builder(table.spec())
                .withPath(table.location() + "/data/" + SharedServers.fresh("rows") + ".parquet")
                .withFileSizeInBytes(1)
                .withRecordCount(1)
                .build())
        .commit();
  }

  final String rowsCommitted(Name table) {
    return TableMetadataParser.fromJson(tarn.commits().load(table).text())
        .currentSnapshot()
        .summary()
        .get("total-records");
  }
}
