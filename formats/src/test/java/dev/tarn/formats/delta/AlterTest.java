package dev.tarn.formats.delta;

import static dev.tarn.formats.delta.TestCatalog.TABLE;
import static dev.tarn.formats.delta.TestTable.FORMAT;
import static dev.tarn.formats.delta.TestTable.ID;
import static dev.tarn.formats.delta.TestTable.NAME;
import static dev.tarn.formats.delta.TestTable.by;
import static dev.tarn.formats.delta.TestTable.delta;
import static dev.tarn.formats.rows.RowReaders.drain;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.tarn.api.Change;
import dev.tarn.api.ColumnChange;
import dev.tarn.api.TableChange;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.api.type.Position;
import dev.tarn.api.type.Type;
import io.delta.kernel.TableManager;
import io.delta.kernel.transaction.DataLayoutSpec;
import io.delta.kernel.utils.CloseableIterable;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class AlterTest {
  private TestCatalog catalog;
  private TestTable table;

  @BeforeEach
  void open(@TempDir Path folder) {
    catalog = new TestCatalog(folder, FORMAT);
    table = catalog.table;
  }

  @AfterEach
  void close() {
    catalog.close();
  }

  @Test
  void addingMovingAndDescribingAskNoMoreOfReaders() {
    catalog.create(
        delta(ID.notNull(), NAME.withComment("old")).withProperties(Map.of("gone", "soon")));
    table.append(Row.of(1, "a"));

    TableInfo altered =
        catalog.alter(
            new ColumnChange.AddColumn(
                List.of(), Column.of("day", Type.DATE, "when"), Position.after("id")),
            new ColumnChange.MoveColumn(path("name"), Position.FIRST),
            new ColumnChange.UpdateColumnNullability(path("id"), true),
            new ColumnChange.UpdateColumnComment(path("name"), null),
            Change.updateComment("orders"),
            Change.setProperty("team", "data"),
            Change.removeProperty("gone"));

    assertThat(altered.columns()).containsExactly(NAME, ID, Column.of("day", Type.DATE, "when"));
    assertThat(new DeltaLog(table.log).latest().getVersion()).isEqualTo(2);
    assertThat(table.register(delta().withLocation(altered.location())).definition())
        .isEqualTo(altered.definition());
    assertThat(altered.comment()).isEqualTo("orders");
    assertThat(altered.properties()).isEqualTo(Map.of("team", "data"));
    assertThat(table.actions(2, "protocol")).isEmpty();
    assertThat(table.read()).containsExactly(Row.of("a", 1, null));
    assertThat(catalog.alter(Change.updateComment(null)).comment()).isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "name", "id"})
  void valuesFollowARenameAndDoNotComeBackAfterADrop(String mapping) {
    Column items = Column.of("items", Type.array(Type.struct(ID, NAME)));
    catalog.create(
        delta(ID, NAME, items, Column.of("part", Type.INT))
            .withLayout(by("part"))
            .withProperties(Map.of(ColumnMapping.MODE, mapping)));
    table.append(Row.of(1, "a", List.of(Row.of(2, "b")), 7));

    catalog.alter(drop("name"), drop("items.element.name"));
    TableInfo altered =
        catalog.alter(
            add("", NAME),
            add("items.element", NAME),
            rename("id", "swap"),
            rename("part", "id"),
            rename("swap", "part"),
            rename("items.element.id", "item id"));
    table.append(Row.of(3, List.of(Row.of(4, "c")), 8, "d"));

    assertThat(altered.layout().partitionColumns()).containsExactly("id");
    assertThat(altered.properties())
        .containsEntry(ColumnMapping.MODE, mapping.equals("id") ? "id" : "name")
        .containsEntry("delta.columnMapping.maxColumnId", "8");
    assertThat(table.read())
        .containsExactlyInAnyOrder(
            Row.of(1, List.of(Row.of(2, null)), 7, null),
            Row.of(3, List.of(Row.of(4, "c")), 8, "d"));
    assertThat(drain(table.rows().read(1)))
        .containsExactly(Row.of(1, "a", List.of(Row.of(2, "b")), 7));
  }

  @Test
  void theProtocolRisesOnlyAsFarAsEachChangeNeeds() {
    catalog.create(delta(ID));

    catalog.alter(add("", Column.of("two words", Type.INT)));
    catalog.alter(add("", Column.of("at", Type.TIMESTAMP_NTZ)));
    catalog.alter(retype("id", Type.LONG), add("", Column.of("v", Type.VARIANT)));

    assertThat(table.actions(1, "protocol").get(0))
        .hasToString("{\"minReaderVersion\":2,\"minWriterVersion\":5}");
    assertThat(table.actions(2, "protocol").get(0).get("readerFeatures"))
        .map(feature -> feature.asText())
        .containsExactlyInAnyOrder("columnMapping", "timestampNtz");
    assertThat(table.actions(3, "protocol").get(0).get("readerFeatures"))
        .map(feature -> feature.asText())
        .containsExactlyInAnyOrder("columnMapping", "timestampNtz", "typeWidening", "variantType");
  }

  static Stream<Arguments> widenings() {
    LocalDate day = LocalDate.of(2030, 1, 2);
    return Stream.of(
        arguments(Type.BYTE, (byte) -1, Type.SHORT, (short) -1),
        arguments(Type.INT, -1, Type.LONG, -1L),
        arguments(Type.SHORT, (short) 3, Type.DOUBLE, 3.0),
        arguments(Type.LONG, 5L, Type.decimal(22, 2), new BigDecimal("5.00")),
        arguments(
            Type.decimal(3, 1), new BigDecimal("1.5"), Type.decimal(30, 2), new BigDecimal("1.50")),
        arguments(Type.DATE, day, Type.TIMESTAMP_NTZ, day.atStartOfDay()));
  }

  @ParameterizedTest
  @MethodSource("widenings")
  void oldValuesAreWidenedWhereverTheyAre(Type from, Object old, Type to, Object wide) {
    catalog.create(
        delta(
                Column.of("a", from),
                Column.of("part", from),
                Column.of("m", Type.map(from, Type.array(from))))
            .withLayout(by("part")));
    table.append(Row.of(old, old, Map.of(old, List.of(old))));

    catalog.alter(
        retype("a", to), retype("part", to), retype("m.key", to), retype("m.value.element", to));
    Row row = Row.of(wide, wide, Map.of(wide, List.of(wide)));
    table.append(row);

    assertThat(table.read()).containsExactly(row, row);
    assertThat(table.actions(2, "metaData").get(0).get("schemaString").asText())
        .contains("\"delta.typeChanges\":[{\"fromType\":", "\"fieldPath\":\"value.element\"");
  }

  @Test
  void lengthsOfTextSurviveChangesAroundThem() {
    Column code = Column.of("code", varchar(2));
    catalog.create(delta(Column.of("s", Type.struct(NAME, code)), code));

    TableInfo altered =
        catalog.alter(
            new ColumnChange.MoveColumn(path("s.code"), Position.FIRST),
            add("s", Column.of("more", varchar(3))),
            retype("s.code", varchar(4)),
            retype("code", Type.STRING));

    assertThat(altered.columns())
        .hasToString("[s STRUCT<code VARCHAR(4), name STRING, more VARCHAR(3)>, code STRING]");
    assertThat(altered.properties()).isEmpty();
  }

  @Test
  void anEmptyTableMayForbidNulls() {
    catalog.create(delta(ID));

    catalog.alter(
        new ColumnChange.UpdateColumnNullability(path("id"), false), add("", NAME.notNull()));

    assertThatThrownBy(() -> table.append(Row.of(null, "a"))).hasMessageContaining("NOT NULL");
  }

  static Stream<Arguments> refusals() {
    return Stream.of(
        arguments(retype("id", Type.SHORT), "cannot widen to SHORT"),
        arguments(retype("id", Type.STRING), "cannot widen to STRING"),
        arguments(retype("name", varchar(9)), "cannot widen to VARCHAR(9)"),
        arguments(retype("part", Type.DOUBLE), "is a partition"),
        arguments(retype("s", Type.struct(NAME)), "one by one"),
        arguments(add("", Column.of("ID", Type.INT)), "ignores case"),
        arguments(rename("name", "Id"), "ignores case"),
        arguments(add("s", Column.of("u", Type.UUID)), "column s.u is UUID"),
        arguments(add("", Column.of("n", Type.INT).notNull()), "add it as nullable"),
        arguments(new ColumnChange.UpdateColumnNullability(path("id"), false), "may hold nulls"),
        arguments(
            new ColumnChange.UpdateColumnDefault(path("id"), new Expression.Literal(Type.INT, "1")),
            "default value"),
        arguments(new TableChange.DropIndex("key", true), "no indexes"),
        arguments(drop("name"), "delta.dataSkippingStatsColumns names column name"),
        arguments(Change.setProperty(ColumnMapping.MODE, "id"), "from none to name"),
        arguments(Change.setProperty("delta.appendOnly", "maybe"), "true or false"),
        arguments(Change.setProperty("delta.nonsense", "1"), "delta.nonsense"),
        arguments(Change.removeProperty("delta.enableInCommitTimestamps"), "cannot be removed"));
  }

  @ParameterizedTest
  @MethodSource("refusals")
  void whatDeltaCannotDoChangesNothing(TableChange change, String reason) {
    boolean lists = reason.contains("StatsColumns");
    TableInfo before =
        catalog.create(
            delta(ID, NAME, Column.of("s", Type.struct(ID)), Column.of("part", Type.FLOAT))
                .withLayout(by("part"))
                .withProperties(
                    Map.of(
                        "delta.enableInCommitTimestamps",
                        "true",
                        "delta.dataSkippingStatsColumns",
                        lists ? "id, `name`" : "id")));
    table.append(Row.of(1, "a", null, 0.1f));

    assertThatThrownBy(() -> catalog.alter(add("", Column.of("fine", Type.INT)), change))
        .isInstanceOfAny(InvalidArgumentException.class, UnsupportedException.class)
        .hasMessageContainingAll(table.location.toString(), reason);

    assertThat(table.log.commit(2).toPath()).doesNotExist();
    assertThat(catalog.load().definition()).isEqualTo(before.definition());
  }

  @Test
  void propertiesTakeEffectAndCheckpointsHoldTheAlteredTable() throws IOException {
    catalog.create(delta(ID).withProperties(Map.of("delta.appendOnly", "true")));
    table.append(Row.of(1));
    catalog.alter(
        Change.removeProperty("delta.appendOnly"),
        Change.setProperty("delta.checkpointInterval", "2"),
        Change.setProperty("delta.enableInCommitTimestamps", "true"));
    table.rows().overwrite(List.of(Row.of(2)).iterator());
    catalog.alter(rename("id", "key"), retype("key", Type.LONG));

    assertThat(table.actions(4, "commitInfo").get(0).has("inCommitTimestamp")).isTrue();
    for (int version = 0; version < 4; version++) {
      Files.delete(table.log.commit(version).toPath());
    }
    table.append(Row.of(3L));
    assertThat(table.read()).containsExactlyInAnyOrder(Row.of(2L), Row.of(3L));
    assertThat(catalog.load().columns()).hasToString("[key LONG]");
  }

  @Test
  void whatOtherWritersNotedOnAColumnStays() {
    catalog.create(delta(ID, NAME));
    table.alterSchemaText("\"metadata\":{", "\"metadata\":{\"pii\":{\"level\":2},");

    catalog.alter(rename("id", "key"), drop("name"));

    assertThat(table.actions(2, "metaData").get(0).get("schemaString").asText())
        .contains("\"pii\":{\"level\":2}");
  }

  @Test
  void aColumnThatAConstraintUsesIsLeftAlone() {
    catalog.create(delta(ID, NAME));
    table.alter(
        metadata ->
            metadata
                .withObjectProperty("configuration")
                .put("delta.constraints.positive", "id > 0"));

    assertThatThrownBy(() -> catalog.alter(drop("id"))).hasMessageContaining("CHECK constraint");
  }

  @Test
  void aClusteringColumnMayBeRenamedButNotDropped() {
    DeltaLog log = new DeltaLog(table.log);
    TableManager.buildCreateTableTransaction(
            log.url(), SchemaWriter.write(List.of(ID, NAME), false), "other")
        .withDataLayoutSpec(
            DataLayoutSpec.clustered(List.of(new io.delta.kernel.expressions.Column("id"))))
        .build(log.engine())
        .commit(log.engine(), CloseableIterable.emptyIterable());
    catalog.create(delta());

    catalog.alter(rename("id", "key"));

    assertThatThrownBy(() -> catalog.alter(drop("key"))).hasMessageContaining("clustered");
    assertThat(catalog.alter(drop("name")).columns()).hasToString("[key INT]");
  }

  @Test
  void aTableThatKeepsCompatibleWithIcebergTakesOnlyComments() {
    catalog.create(delta(ID).withProperties(Map.of("delta.enableIcebergCompatV2", "true")));

    assertThatThrownBy(() -> catalog.alter(add("", NAME))).hasMessageContaining("IcebergCompatV2");
    assertThat(catalog.alter(new ColumnChange.UpdateColumnComment(path("id"), "key")).columns())
        .map(Column::comment)
        .containsExactly("key");
  }

  @Test
  void aTableWithNoLogYetIsAlteredAsDeclared() {
    catalog.tarn.tables().register(TABLE, delta(ID, NAME).withLocation(table.location.toString()));

    TableInfo altered = catalog.alter(rename("id", "key"), retype("name", Type.DATE));

    assertThat(altered.columns()).hasToString("[key INT, name DATE]");
    assertThat(table.folder).doesNotExist();
    assertThatThrownBy(() -> catalog.alter(retype("key", Type.TIME)))
        .hasMessageContaining("column key is TIME");
  }

  @Test
  void aTableWhoseLogIsGoneOrRemoteKeepsItsColumns() {
    catalog.create(delta(ID));
    table.delete();
    assertThatThrownBy(() -> catalog.alter(add("", NAME))).hasMessageContaining("log is gone");

    catalog.tarn.tables().drop(TABLE);
    catalog.tarn.tables().register(TABLE, delta(ID).withLocation("s3://bucket/t"));
    assertThatThrownBy(() -> catalog.alter(add("", NAME)))
        .hasMessageContaining("no external location covers it");
    assertThat(catalog.alter(Change.updateComment("far")).comment()).isEqualTo("far");
  }

  private static List<String> path(String dotted) {
    return dotted.isEmpty() ? List.of() : List.of(dotted.split("\\.", -1));
  }

  private static Type varchar(int length) {
    return new Type.Sized(Type.Kind.VARCHAR, length);
  }

  private static TableChange add(String parent, Column column) {
    return new ColumnChange.AddColumn(path(parent), column, Position.LAST);
  }

  private static TableChange drop(String column) {
    return new ColumnChange.DropColumn(path(column), false);
  }

  private static TableChange rename(String column, String name) {
    return new ColumnChange.RenameColumn(path(column), name);
  }

  private static TableChange retype(String column, Type type) {
    return new ColumnChange.UpdateColumnType(path(column), type);
  }
}
