package dev.tarn.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.CatalogType;
import dev.tarn.api.Change;
import dev.tarn.api.FunctionChange;
import dev.tarn.api.Name;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.Tarn;
import dev.tarn.api.VersionChange;
import dev.tarn.api.error.AlreadyExistsException;
import dev.tarn.api.fileset.FileContents;
import dev.tarn.api.fileset.FileInfo;
import dev.tarn.api.fileset.FilesetDefinition;
import dev.tarn.api.fileset.FilesetInfo;
import dev.tarn.api.function.FunctionDefinition;
import dev.tarn.api.function.FunctionInfo;
import dev.tarn.api.function.Implementation;
import dev.tarn.api.function.Overload;
import dev.tarn.api.model.ModelDefinition;
import dev.tarn.api.model.ModelVersion;
import dev.tarn.api.model.VersionDefinition;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.api.type.Type;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What holds for filesets, functions and models, however the API is opened. */
interface AssetsContract {
  Name HOME = Name.of("default", "main", "default");

  Tarn tarn();

  Path folder();

  @Test
  default void aManagedFilesetNeverGetsAFolderThatIsOrWasAnothers() throws IOException {
    Path root = folder().resolve("root");
    Name schema = HOME.parent().child("s");
    tarn().schemas().create(schema, new SchemaDefinition(null, Map.of(), root.toString()));
    Files.writeString(Files.createDirectories(root.resolve("used")).resolve("precious"), "x");
    FilesetDefinition managed = FilesetDefinition.at(null, null);

    FilesetInfo first = tarn().filesets().create(schema.child("logs"), managed);
    tarn().filesets().drop(first.name());

    assertThat(first.location()).isEqualTo("file://" + root.resolve("logs"));
    assertThat(tarn().filesets().create(first.name(), managed).location())
        .startsWith(first.location() + "-");
    assertThat(tarn().filesets().create(schema.child("used"), managed).location())
        .startsWith("file://" + root.resolve("used-"));
    assertThat(tarn().filesets().create(schema.child(".."), managed).location())
        .isEqualTo("file://" + root.resolve("_."));
    assertThatThrownBy(
            () ->
                tarn()
                    .filesets()
                    .create(
                        schema.child("chosen"),
                        new FilesetDefinition(
                            true, Map.of("a", root.resolve("used").toString()), null, Map.of())))
        .hasMessageContaining("holds files");
  }

  @Test
  default void placeholdersAndNamedRootsPlaceAFileset() {
    Name catalog = Name.of("default", "files");
    tarn()
        .catalogs()
        .create(
            catalog,
            new CatalogDefinition(
                CatalogType.FILESET,
                null,
                null,
                Map.of(
                    "location-hot",
                    folder() + "/hot/{{schema}}-{{team}}",
                    "location-cold",
                    folder() + "/cold"),
                null));
    tarn().schemas().create(catalog.child("raw"), SchemaDefinition.empty());
    Name name = catalog.child("raw").child("clicks");

    assertThatThrownBy(() -> tarn().filesets().create(name, FilesetDefinition.at(null, null)))
        .hasMessageContaining("placeholder-team");
    FilesetInfo fileset =
        tarn()
            .filesets()
            .create(
                name,
                new FilesetDefinition(
                    true,
                    Map.of(),
                    null,
                    Map.of("placeholder-team", "web", "default-location-name", "hot")));

    assertThat(fileset.location()).isEqualTo("file://" + folder() + "/hot/raw-web");
    assertThat(fileset.location("cold")).isEqualTo("file://" + folder() + "/cold/raw/clicks");
    assertThatThrownBy(
            () ->
                tarn()
                    .filesets()
                    .alter(name, List.of(Change.setProperty("default-location-name", "cold"))))
        .hasMessageContaining("cannot be changed");
  }

  @Test
  default void aFilesetsFilesAreWrittenListedAndReadButNoPathLeadsOut() throws IOException {
    Path inbox = folder().resolve("inbox");
    FilesetInfo fileset =
        tarn().filesets().create(HOME.child("inbox"), FilesetDefinition.at(inbox.toString(), null));
    FileContents contents = tarn().contents(fileset, null);
    Files.createSymbolicLink(inbox.resolve("out"), folder());

    contents.write("day=1/a b.txt", new ByteArrayInputStream("hello".getBytes(UTF_8)), false);

    assertThat(tarn().filesets().files(fileset.name(), null, ""))
        .extracting(FileInfo::name)
        .containsExactly("day=1", "out");
    assertThat(tarn().filesets().files(fileset.name(), null, "/day=1"))
        .extracting(FileInfo::name, FileInfo::size)
        .containsExactly(tuple("a b.txt", 5L));
    try (InputStream in = contents.read("day=1/a b.txt")) {
      assertThat(in).hasContent("hello");
    }
    assertThatThrownBy(() -> contents.write("day=1/a b.txt", InputStream.nullInputStream(), false))
        .hasMessageContaining("exists already");
    for (String path : List.of("..", "day=1/../../data", "out/data")) {
      assertThatThrownBy(() -> tarn().filesets().files(fileset.name(), null, path))
          .hasMessageContaining("leads out");
      assertThatThrownBy(() -> contents.read(path)).hasMessageContaining("leads out");
    }
  }

  @Test
  default void externalFilesetsMayShareAFolderWithEachOtherButNotWithATable() {
    String shared = folder().resolve("shared").toString();
    tarn().filesets().create(HOME.child("all"), FilesetDefinition.at(shared, null));
    tarn().filesets().create(HOME.child("part"), FilesetDefinition.at(shared + "/part", null));

    assertThatThrownBy(
            () ->
                tarn()
                    .tables()
                    .create(
                        HOME.child("t"),
                        TableDefinition.newBuilder("delta")
                            .column("id", Type.INT)
                            .location(shared + "/t")
                            .build()))
        .hasMessageContaining("overlaps that of fileset main.default.all");
  }

  @Test
  default void versionsKeepTheirOrderAndAnAliasMovesOnlyWhenFreed() {
    Name model =
        tarn().models().create(HOME.child("churn"), new ModelDefinition(null, Map.of(), 0)).name();
    for (int i = 0; i < 11; i++) {
      tarn()
          .models()
          .addVersion(
              model,
              new VersionDefinition(
                  Map.of("main", "s3://models/" + i),
                  i == 2 ? List.of("live") : List.of(),
                  null,
                  Map.of(),
                  false));
    }
    List<VersionChange> promote =
        List.of(Change.updateComment("Promoted"), new VersionChange.AddAlias("live"));

    assertThat(
            Page.<ModelVersion>stream(
                page -> tarn().models().versions(model, page), new PageRequest(null, 4)))
        .extracting(ModelVersion::number)
        .containsExactly(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10);
    assertThatThrownBy(() -> tarn().models().alterVersion(model, "10", promote))
        .isInstanceOf(AlreadyExistsException.class)
        .hasMessageContaining("version 2");
    assertThat(tarn().models().loadVersion(model, "10").comment()).isNull();
    assertThatThrownBy(
            () ->
                tarn().models().alterVersion(model, "10", List.of(new VersionChange.AddAlias("7"))))
        .hasMessageContaining("must not be a number");
    assertThatThrownBy(
            () ->
                tarn()
                    .models()
                    .alterVersion(model, "10", List.of(new VersionChange.RemoveUri("main"))))
        .hasMessageContaining("at least one URI");

    tarn().models().dropVersion(model, "live");
    assertThat(tarn().models().alterVersion(model, "10", promote).aliases())
        .containsExactly("live");
    assertThat(tarn().models().loadVersion(model, "live").number()).isEqualTo(10);
  }

  @Test
  default void noCallFitsTwoOverloadsOfAFunction() {
    Column x = Column.of("x", Type.INT);
    Column y = Column.of("y", Type.INT);
    List<Column> result = List.of(Column.of(Overload.RESULT, Type.INT));
    Name name =
        tarn()
            .functions()
            .create(
                HOME.child("plus"),
                new FunctionDefinition(
                    FunctionDefinition.Kind.SCALAR,
                    true,
                    List.of(
                        Overload.of(
                            List.of(x),
                            result,
                            List.of(Implementation.of("spark", "sql", "x + 1")))),
                    null,
                    Map.of()))
            .name();
    Overload defaulted =
        Overload.of(
            List.of(x, y.withDefaultValue(new Expression.Literal(Type.INT, "1"))),
            result,
            List.of());

    assertThatThrownBy(
            () ->
                tarn().functions().alter(name, List.of(new FunctionChange.AddOverload(defaulted))))
        .hasMessageContaining("[INT] would fit two");
    assertThatThrownBy(
            () ->
                tarn()
                    .functions()
                    .alter(name, List.of(new FunctionChange.RemoveOverload(List.of(Type.INT)))))
        .hasMessageContaining("at least one");
    FunctionInfo altered =
        tarn()
            .functions()
            .alter(
                name,
                List.of(
                    new FunctionChange.AddOverload(defaulted),
                    new FunctionChange.RemoveOverload(List.of(Type.INT)),
                    new FunctionChange.AddImplementation(
                        defaulted.signature(), Implementation.of("trino", "sql", "x + y"))));

    assertThat(tarn().functions().load(name)).isEqualTo(altered);
    assertThat(altered.definition().overloads())
        .singleElement()
        .satisfies(overload -> assertThat(overload.on("TRINO")).isPresent());
  }
}
