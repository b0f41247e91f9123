package dev.tarn.formats.delta;

import static dev.tarn.formats.delta.TestTable.FORMAT;
import static dev.tarn.formats.delta.TestTable.ID;
import static dev.tarn.formats.delta.TestTable.NAME;
import static dev.tarn.formats.delta.TestTable.by;
import static dev.tarn.formats.delta.TestTable.delta;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.api.type.Type;
import dev.tarn.core.format.TableState;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class DeltaFormatTest {
  @TempDir Path root;
  private TestTable table;

  @BeforeEach
  void pickAFolderThatNeedsEscaping() {
    table = new TestTable(root.resolve("new/a b%20#?é"));
  }

  @Test
  void theLogHoldsAllThatWasDeclared() {
    Type code = new Type.Sized(Type.Kind.CHAR, 2);
    TableDefinition declared =
        delta(
                ID.notNull().withComment("the key"),
                NAME.withType(new Type.Sized(Type.Kind.VARCHAR, 9)),
                Column.of(
                    "nested",
                    Type.map(
                        code, Type.struct(Column.of("string", Type.STRING), Column.of("c", code)))))
            .withLayout(by("name"))
            .withComment("orders")
            .withProperties(Map.of("owner", "ann", "delta.appendOnly", "true"));

    assertThat(table.create(declared).definition()).isEqualTo(declared);
    assertThat(table.register(delta()).definition()).isEqualTo(declared);
    assertThat(table.log.location().toPath().toFile().list())
        .containsExactly(LogFolder.commitName(0));
    assertThat(table.actions(0, "metaData").get(0).get("schemaString").asText())
        .contains(
            "\"__CHAR_VARCHAR_TYPE_STRING\":\"varchar(9)\"",
            "map<char(2),struct<string:string,c:char(2)>>");
  }

  static Stream<Arguments> protocols() {
    return Stream.of(
        arguments(ID.notNull(), 1, 2),
        arguments(ID.withName("a, b"), 2, 5),
        arguments(ID.withType(Type.array(Type.struct(NAME.withName("x=y")))), 2, 5),
        arguments(ID.withType(Type.TIMESTAMP_NTZ), 3, 7),
        arguments(ID.withType(Type.VARIANT), 3, 7));
  }

  @ParameterizedTest
  @MethodSource("protocols")
  void usesTheLowestProtocolThatServes(Column column, int reader, int writer) {
    table.create(delta(column));

    ObjectNode protocol = table.actions(0, "protocol").get(0);
    assertThat(protocol.get("minReaderVersion").asInt()).isEqualTo(reader);
    assertThat(protocol.get("minWriterVersion").asInt()).isEqualTo(writer);
  }

  @Test
  void aMappedTableRecordsItsHighestColumnId() {
    TableState state = table.create(delta(ID, Column.of("a b", Type.struct(NAME))));

    assertThat(state.definition().properties())
        .containsOnly(
            entry("delta.columnMapping.mode", "name"),
            entry("delta.columnMapping.maxColumnId", "3"));
  }

  static Stream<Arguments> refusals() {
    Expression.Field id = new Expression.Field(List.of("id"));
    Layout.Distribution none = Layout.Distribution.NONE;
    TableDefinition plain = delta(ID, NAME);
    return Stream.of(
        arguments(delta(), "must be given"),
        arguments(delta(ID.withType(Type.UUID)), "column id is UUID"),
        arguments(delta(ID.withType(Type.array(Type.TIME))), "column id.element is TIME"),
        arguments(
            delta(ID.withType(new Type.Temporal(Type.Kind.TIMESTAMP, 9))), "id is TIMESTAMP(9)"),
        arguments(delta(ID.withType(Type.struct())), "id is a struct with no fields"),
        arguments(delta(ID, ID.withName("ID")), "column ID has the name of another"),
        arguments(
            delta(new Column(1, "id", Type.INT, true, null, id, false, Map.of())),
            "id has a default"),
        arguments(
            delta(new Column(1, "id", Type.INT, true, null, null, true, Map.of())),
            "id is auto-increment"),
        arguments(plain.withLayout(by("id", "name")), "all its columns"),
        arguments(plain.withLayout(by("id", "id")), "id is named twice"),
        arguments(
            delta(ID.withType(Type.array(Type.INT)), NAME).withLayout(by("id")),
            "id is ARRAY<INT>"),
        arguments(
            plain.withLayout(
                new Layout(List.of(Expression.call("day", id)), List.of(), none, List.of())),
            "day(id)"),
        arguments(
            plain.withLayout(
                new Layout(
                    List.of(), List.of(new Layout.SortOrder(id, true, true)), none, List.of())),
            "sort order on id"),
        arguments(
            plain.withLayout(
                new Layout(
                    List.of(),
                    List.of(),
                    none,
                    List.of(new Layout.Index(Layout.Index.Kind.PRIMARY_KEY, null, List.of(id))))),
            "index on [id]"),
        arguments(
            plain.withLayout(
                new Layout(
                    List.of(),
                    List.of(),
                    new Layout.Distribution(Layout.Distribution.Strategy.HASH, 4, List.of(id)),
                    List.of())),
            "HASH distribution"),
        arguments(plain.withProperties(Map.of("delta.nonsense", "1")), "delta.nonsense"),
        arguments(
            plain.withProperties(Map.of("delta.checkpointInterval", "x")),
            "delta.checkpointInterval"),
        arguments(plain.withProperties(Map.of("delta.appendOnly", "yes")), "true or false"),
        arguments(
            plain.withProperties(Map.of("delta.feature.unheardOf", "supported")), "unheardOf"),
        arguments(
            plain.withProperties(Map.of("delta.feature.catalogManaged", "supported")),
            "catalogManaged"),
        arguments(
            delta(ID.withName("a b")).withProperties(Map.of("delta.columnMapping.mode", "none")),
            "`a b` needs column mapping"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("refusals")
  void refusesWhatDeltaCannotHoldAndLeavesNothing(TableDefinition declared, String fault) {
    assertThatThrownBy(() -> table.create(declared))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContainingAll(table.location.toString(), fault);
    assertThat(root).isEmptyDirectory();
  }

  @Test
  void aFileIsNoPlaceForATable() throws IOException {
    Path file = Files.writeString(root.resolve("orders.csv"), "id");

    assertThatThrownBy(() -> new TestTable(file).create(delta(ID)))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContaining("orders.csv is a file");
    assertThatThrownBy(() -> new TestTable(file.resolve("t")).create(delta(ID)))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContaining("orders.csv is a file");
  }

  @Test
  void aLinkToNothingIsNoPlaceForATable() throws IOException {
    Path link = Files.createSymbolicLink(root.resolve("link"), Path.of("unmounted"));

    assertThatThrownBy(() -> new TestTable(link.resolve("t")).create(delta(ID)))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContaining("link is a link to a folder that cannot be reached");
  }

  @Test
  void aNameThatTheFileSystemRefusesIsTheCallersMistakeAndLeavesNothing() {
    TestTable tooLong = new TestTable(root.resolve("new").resolve("x".repeat(300)));

    assertThatThrownBy(() -> tooLong.create(delta(ID)))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContaining("File name too long");
    assertThat(root).isEmptyDirectory();
  }

  @Test
  void aRemoteTableIsAsDeclared() {
    Location remote = Location.parse("s3://bucket/t");
    TableState declared = TableState.declared(delta(ID));

    assertThat(FORMAT.create(delta(ID), remote).write()).isEqualTo(declared);
    assertThat(FORMAT.register(delta(ID), remote)).isEqualTo(declared);
    assertThat(FORMAT.refresh(declared, remote)).isEmpty();
    assertThatThrownBy(() -> FORMAT.create(delta(), remote).write())
        .hasMessageContaining("columns must be given");
  }

  @Test
  void withNoLogAnythingRegistersAsDeclared() {
    for (TableDefinition declared :
        List.of(delta(), delta(ID.withType(new Type.Opaque(Type.Kind.UNPARSED, "?"))))) {
      assertThat(table.register(declared)).isEqualTo(TableState.declared(declared));
    }
    assertThat(root).isEmptyDirectory();
  }

  @Test
  void aDeclarationMayDifferFromTheLogInCaseAndOrderAndPromiseLess() {
    TableDefinition logged = delta(ID.notNull(), NAME).withLayout(by("name"));
    table.create(logged);

    assertThat(table.create(delta(NAME, ID.withName("ID"))).definition()).isEqualTo(logged);
    assertThat(table.register(delta().withLayout(by("NAME"))).definition()).isEqualTo(logged);
  }

  static Stream<Arguments> contradictions() {
    return Stream.of(
        arguments(delta(ID), "the log's column name is not declared"),
        arguments(delta(ID, NAME, ID.withName("more")), "column more is not in the log"),
        arguments(delta(ID.withType(Type.LONG), NAME), "id is declared LONG but is INT in the log"),
        arguments(delta(ID.notNull(), NAME), "id is declared NOT NULL but the log allows null"),
        arguments(
            delta(ID, NAME).withLayout(by("id")), "partitioned by [id] but the log has [name]"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("contradictions")
  void aDeclarationThatContradictsTheLogIsRefused(TableDefinition declared, String difference) {
    table.create(delta(ID, NAME).withLayout(by("name")));

    assertThatThrownBy(() -> table.register(declared))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContaining(difference);
    assertThatThrownBy(() -> table.create(declared)).hasMessageContaining(difference);
  }
}
