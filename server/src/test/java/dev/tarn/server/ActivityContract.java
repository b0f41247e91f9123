package dev.tarn.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Move;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.TableChange;
import dev.tarn.api.Tarn;
import dev.tarn.api.ViewChange;
import dev.tarn.api.access.Grant;
import dev.tarn.api.access.PrincipalDefinition;
import dev.tarn.api.access.Privilege;
import dev.tarn.api.activity.Activity;
import dev.tarn.api.activity.Difference;
import dev.tarn.api.activity.Event;
import dev.tarn.api.activity.FileFate;
import dev.tarn.api.activity.Takeover;
import dev.tarn.api.activity.Trash;
import dev.tarn.api.error.AlreadyExistsException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.rows.Selection;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.tag.TagDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Position;
import dev.tarn.api.type.Type;
import dev.tarn.api.view.Query;
import dev.tarn.api.view.Representation;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.embedded.DataFolder;
import dev.tarn.embedded.FolderOptions;
import dev.tarn.storage.Location;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** History, dropped objects and search, however the API is opened. */
interface ActivityContract {
  Name SALES = Name.of("default", "main", "sales");

  Tarn tarn();

  @Test
  default void aTablesHistoryFollowsItsRenamesAndSaysWhatChanged() {
    Name first = createOrders("iceberg").name();
    tarn().rows(tarn().tables().load(first)).append(List.of(Row.of(1, "a@example.com")).iterator());
    Name moved = SALES.parent().child("default").child("purchases");
    tarn()
        .tables()
        .alter(
            first,
            List.of(
                TableChange.renameColumn("id", "key"),
                TableChange.updateColumnType("key", Type.LONG),
                TableChange.updateColumnPosition("customerEmail", Position.FIRST),
                TableChange.setOption("tier", "gold"),
                new Move(moved)));
    tarn()
        .tables()
        .create(first, TableDefinition.newBuilder("csv").column("other", Type.INT).build());
    tarn().tags().create(Name.of("default", "pii"), new TagDefinition(null, Map.of()));
    tarn()
        .tags()
        .apply(
            new ObjectRef(ObjectKind.COLUMN, moved.child("customerEmail")),
            List.of("pii"),
            List.of());
    tarn().tables().drop(moved);

    Activity.Batch newest = tarn().activity().history(moved, 0, 3);
    Activity.Batch rest = tarn().activity().history(moved, newest.position(), 3);

    assertThat(newest.events())
        .extracting(Event::action)
        .containsExactly(Event.Action.DROP, Event.Action.ALTER, Event.Action.ALTER);
    assertThat(newest.events().get(1).differences())
        .containsExactly(new Difference("tag", null, "pii on customerEmail"));
    assertThat(newest.events().get(2).differences())
        .map(Difference::toString)
        .containsExactly(
            "~ name main.sales.orders -> main.default.purchases",
            "+ property tier = gold",
            "~ column id INT -> key LONG",
            "~ column order id, customerEmail -> customerEmail, key");
    assertThat(rest.events())
        .extracting(Event::action)
        .containsExactly(Event.Action.COMMIT, Event.Action.CREATE);
    assertThat(rest.more()).isFalse();
    assertThat(tarn().activity().history(SALES, 0, 100).events())
        .extracting(event -> event.object().name().last())
        .containsExactly("orders", "orders", "orders", "sales");
  }

  @Test
  default void aViewsHistoryHasItsSql() {
    Name view = SALES.parent().child("default").child("v");
    tarn()
        .views()
        .create(
            view,
            new ViewDefinition(
                Query.of(List.of(), List.of(new Representation("spark", "SELECT 1"))),
                null,
                Map.of()));
    tarn()
        .views()
        .alter(
            view,
            List.of(new ViewChange.SetRepresentation(new Representation("spark", "SELECT 2"))));

    assertThat(tarn().activity().history(view, 0, 1).events().get(0).differences())
        .containsExactly(new Difference("sql", "spark: SELECT 1", "spark: SELECT 2"));
  }

  @Test
  default void aSchemaComesBackUnderAnotherNameWithItsRowsTagsAndGrants() {
    TableInfo table = createOrders("paimon");
    tarn().rows(table).append(List.of(Row.of(1, "a@example.com")).iterator());
    ObjectRef ref = new ObjectRef(ObjectKind.TABLE, table.name());
    tarn().tags().create(Name.of("default", "pii"), new TagDefinition(null, Map.of()));
    tarn().tags().apply(ref, List.of("pii"), List.of());
    tarn()
        .access()
        .change(
            List.of(),
            List.of(
                Grant.allow(
                    ref,
                    tarn()
                        .users()
                        .create(Name.of("default", "ana"), PrincipalDefinition.EMPTY)
                        .ref(),
                    Privilege.SELECT_TABLE)));
    tarn().schemas().drop(SALES, true);
    tarn().schemas().create(SALES, SchemaDefinition.empty());

    Trash.Item dropped = tarn().trash().list().get(0);
    assertThat(dropped.purgeAt()).isEqualTo(dropped.droppedAt().plus(Duration.ofDays(7)));
    assertThatThrownBy(() -> tarn().trash().restore(dropped.id(), null))
        .isInstanceOf(AlreadyExistsException.class);
    ObjectRef back =
        new ObjectRef(
            ObjectKind.TABLE, tarn().trash().restore(dropped.id(), "old").name().child("orders"));

    try (RowReader rows = tarn().rows(tarn().tables().load(back.name())).read()) {
      assertThat(rows).toIterable().containsExactly(Row.of(1, "a@example.com"));
    }
    assertThat(tarn().tags().of(back)).hasSize(1);
    assertThat(tarn().access().on(back))
        .extracting(Grant::privilege)
        .containsExactly(Privilege.SELECT_TABLE);
    assertThat(tarn().trash().list()).isEmpty();
  }

  @Test
  default void aPurgeEndsTheWaitAndOnlyForWhatIsDropped() {
    TableInfo table = createOrders("delta");
    assertThatThrownBy(() -> tarn().trash().purge(table.id()))
        .isInstanceOf(InvalidArgumentException.class);
    tarn().tables().drop(table.name());

    tarn().trash().purge(table.id());

    assertThat(Location.parse(table.location()).toPath()).doesNotExist();
    assertThatThrownBy(() -> tarn().trash().restore(table.id(), null))
        .isInstanceOf(InvalidArgumentException.class);
    assertThat(tarn().activity().history(SALES, 0, 1).events())
        .extracting(Event::action)
        .containsExactly(Event.Action.PURGE);
  }

  @Test
  default void aSearchFindsNamesFirstThenColumnsCommentsAndTags() {
    Name orders = createOrders("csv").name();
    Name customers =
        tarn()
            .tables()
            .create(
                SALES.child("customers"),
                TableDefinition.newBuilder("csv")
                    .column("address", Type.struct(Column.of("zip", Type.STRING)))
                    .comment("Everyone who ordered")
                    .build())
            .name();
    tarn().tags().create(Name.of("default", "gdpr"), new TagDefinition(null, Map.of()));
    tarn()
        .tags()
        .apply(
            new ObjectRef(ObjectKind.COLUMN, orders.child("customerEmail")),
            List.of("gdpr"),
            List.of());

    assertThat(found("Customer")).containsExactly("customers []", "orders [column customerEmail]");
    assertThat(found("order")).containsExactly("orders []", "customers [comment]");
    assertThat(found("zip")).containsExactly("customers [column zip]");
    assertThat(found("gdpr email")).containsExactly("orders [tag gdpr, column customerEmail]");
    assertThat(found("\"email\" OR *")).as("no operators").hasSize(1);

    tarn().tables().drop(customers);
    tarn().tables().alter(orders, List.of(TableChange.addColumn("zipCode", Type.STRING)));
    assertThat(found("zip")).containsExactly("orders [column zipCode]");
    assertThatThrownBy(() -> found("*")).isInstanceOf(InvalidArgumentException.class);
  }

  @Test
  default void aBackupRestoresIntoAFolderThatThenHasTheSameObjectsAndHistory(@TempDir Path copy) {
    TableInfo table = createOrders("iceberg");
    ByteArrayOutputStream backup = new ByteArrayOutputStream();
    tarn().backup(backup);

    assertThat(
            DataFolder.restore(
                    copy, FolderOptions.NONE, new ByteArrayInputStream(backup.toByteArray()), false)
                .objects())
        .isEqualTo(5);

    try (Tarn restored = Tarn.open(copy)) {
      assertThat(restored.tables().load(table.name())).isEqualTo(table);
      assertThat(restored.activity().changes(0, 100)).isEqualTo(tarn().activity().changes(0, 100));
      assertThat(restored.search("default", "email", 10)).hasSize(1);
    }
  }

  @Test
  default void aBackupWithFilesRestoresATableOnFilesOfItsOwn(@TempDir Path copy) {
    TableInfo table = createOrders("delta");
    tarn().rows(table).append(List.of(Row.of(1, "a@example.com")).iterator());
    ByteArrayOutputStream backup = new ByteArrayOutputStream();
    tarn().backupWithFiles(backup);
    tarn().tables().drop(table.name());
    assertThat(tarn().trash().purge(table.id()).folders())
        .containsExactly(new Trash.Folder(table.location(), FileFate.DELETED));

    DataFolder.restore(
        copy, FolderOptions.NONE, new ByteArrayInputStream(backup.toByteArray()), false);

    try (Tarn restored = Tarn.open(copy);
        RowReader rows = restored.rows(restored.tables().load(table.name())).read(Selection.ALL)) {
      assertThat(rows.next()).isEqualTo(Row.of(1, "a@example.com"));
    }
    assertThat(tarn().takeOver()).isEqualTo(new Takeover(0, List.of(), List.of()));
  }

  private List<String> found(String text) {
    return tarn().search("default", text, 10).stream()
        .map(hit -> hit.object().name().last() + " " + hit.matches())
        .toList();
  }

  private TableInfo createOrders(String format) {
    tarn().schemas().create(SALES, SchemaDefinition.empty());
    return tarn()
        .tables()
        .create(
            SALES.child("orders"),
            TableDefinition.newBuilder(format)
                .column("id", Type.INT)
                .column("customerEmail", Type.STRING)
                .build());
  }
}
