package dev.tarn.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.TableChange;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.tag.TagDefinition;
import dev.tarn.api.tag.Tags;
import dev.tarn.api.type.Type;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds for tags, however the API is opened. */
interface TagsContract {
  Name PII = Name.of("default", "pii");
  Name USERS = Name.of("default", "main", "default", "users");

  Tarn tarn();

  @ParameterizedTest
  @ValueSource(strings = {"delta", "iceberg", "paimon"})
  default void aColumnsTagFollowsRenamesAndDoesNotPassToItsSuccessor(String format) {
    createUsers(format);
    tarn().tags().apply(column(USERS, "email"), List.of("pii"), List.of());

    Name people =
        tarn()
            .tables()
            .alter(
                USERS, List.of(TableChange.renameColumn("email", "mail"), Change.rename("people")))
            .name();
    assertThat(tarn().tags().objects(PII)).containsExactly(column(people, "mail"));
    assertThat(tarn().tags().of(column(people, "id"))).isEmpty();

    tarn().tables().alter(people, List.of(TableChange.dropColumn("mail")));
    tarn().tables().alter(people, List.of(TableChange.addColumn("mail", Type.STRING)));
    assertThat(tarn().tags().objects(PII)).isEmpty();
    assertThat(tarn().tags().of(column(people, "mail"))).isEmpty();
  }

  @Test
  default void aTagIsInheritedDownwardsAndKeepsNothingFromBeingDropped() {
    createUsers("iceberg");
    ObjectRef schema = new ObjectRef(ObjectKind.SCHEMA, USERS.parent());
    tarn().tags().apply(schema, List.of("pii"), List.of());

    assertThat(tarn().tags().of(column(USERS, "id")))
        .extracting(Tags.Applied::inherited)
        .containsExactly(true);
    assertThat(tarn().tags().of(new ObjectRef(ObjectKind.CATALOG, USERS.prefix(2)))).isEmpty();
    assertThatThrownBy(() -> tarn().tags().apply(schema, List.of("absent"), List.of("pii")))
        .isInstanceOf(NotFoundException.class);
    assertThat(tarn().tags().objects(PII)).containsExactly(schema);

    tarn().tables().drop(USERS);
    tarn().schemas().drop(schema.name(), false);
    assertThat(tarn().tags().objects(PII)).isEmpty();
    tarn().schemas().create(schema.name(), SchemaDefinition.empty());
    assertThat(tarn().tags().of(schema)).isEmpty();
  }

  private void createUsers(String format) {
    tarn().tags().create(PII, new TagDefinition(null, Map.of()));
    tarn()
        .tables()
        .create(
            USERS,
            TableDefinition.newBuilder(format)
                .column("id", Type.INT)
                .column("email", Type.STRING)
                .build());
  }

  private static ObjectRef column(Name table, String name) {
    return new ObjectRef(ObjectKind.COLUMN, table.child(name));
  }
}
