package dev.tarn.acceptance.providers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.Change;
import dev.tarn.api.DropMode;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.access.Grant;
import dev.tarn.api.access.Privilege;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotEmptyException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PostgresIT extends SqlContract {
  @Override
  SqlService server() {
    return SharedServers.POSTGRES;
  }

  @Override
  CatalogDefinition define() {
    return Definitions.postgresql();
  }

  @Override
  Peer connect() {
    return new JdbcPeer(server(), true);
  }

  @Override
  Set<Feature> features() {
    return EnumSet.of(
        Feature.SCHEMAS,
        Feature.TABLES,
        Feature.REQUIRED_COLUMNS,
        Feature.PRIMARY_KEYS,
        Feature.LOADING_VIEWS);
  }

  @Override
  Map<Type, String> types() {
    return Map.of(
        Type.LONG,
        "int8",
        Type.STRING,
        "text",
        Type.UUID,
        "uuid",
        Type.TIMESTAMP,
        "timestamptz",
        new Type.Temporal(Type.Kind.TIMESTAMP_NTZ, 3),
        "timestamp",
        Type.TIME,
        "time",
        Type.decimal(10, 2),
        "numeric",
        new Type.Sized(Type.Kind.CHAR, 3),
        "bpchar",
        Type.array(new Type.Sized(Type.Kind.VARCHAR, 5)),
        "_varchar",
        new Type.Opaque(Type.Kind.EXTERNAL, "jsonb"),
        "jsonb");
  }

  @Override
  String dialect() {
    return "postgresql";
  }

  @Test
  void aGrantOnASchemaDoesNotPassToTheNextOfItsName() throws Exception {
    ObjectRef object = new ObjectRef(ObjectKind.SCHEMA, schema);
    Grant grant = grantToNewUser(object, Privilege.SELECT_TABLE);
    assertThat(tarn.access().on(object)).containsExactly(grant);

    peer.dropSchema(schema.last());
    peer.createSchema(schema.last());

    assertThat(tarn.access().on(object)).isEmpty();
  }

  @Test
  void aUrlThatSaysReadOnlyLetsNothingChange() {
    String url = definition.properties().get("jdbc-url") + "&readOnly=true";
    Name reader =
        tarn.catalogs()
            .create(
                catalog.parent().child(SharedServers.fresh("reader")),
                Definitions.with(definition, "jdbc-url", url))
            .name();

    assertThat(tarn.schemas().load(reader.child(schema.last()))).isNotNull();
    assertThatThrownBy(() -> tarn.schemas().create(reader.child("new"), SchemaDefinition.empty()))
        .isInstanceOf(ForbiddenException.class);
    tarn.catalogs().drop(reader, DropMode.FORCE);
  }

  @Test
  void whatHasNoTypeOfTarnsIsAnExternalOne() {
    sql(
        "CREATE TABLE $.odd (a numeric, b numeric(40,0), c numeric(2,-2), d int[] NOT NULL, e serial, f int GENERATED ALWAYS AS (e * 2) STORED)");
    List<Column> columns = tarn.tables().load(schema.child("odd")).columns();

    assertThat(columns.subList(0, 3))
        .map(Column::type)
        .containsExactly(
            new Type.Opaque(Type.Kind.EXTERNAL, "numeric"),
            new Type.Opaque(Type.Kind.EXTERNAL, "numeric(40,0)"),
            new Type.Opaque(Type.Kind.EXTERNAL, "numeric(2,-2)"));
    assertThat(columns.subList(3, 6))
        .containsExactly(
            Column.of("d", Type.array(Type.INT)).notNull(),
            Column.of("e", Type.INT).notNull().withAutoIncrement(true),
            Column.of("f", Type.INT));
  }

  @Test
  void namesWithDotsAndCapitalsListLoadAndTakeTags() {
    sql("CREATE SCHEMA \"Sales\"", "CREATE TABLE \"Sales\".\"q1.2030\" (n int)");
    schema = catalog.child("Sales");

    assertThat(SharedServers.SERVER.get(route() + "/tables").body()).contains("\"q1.2030\"");
    assertThat(SharedServers.SERVER.get(route() + "/tables/q1.2030").status()).isEqualTo(200);
    assertTakesATag(ObjectKind.SCHEMA, schema);
    assertTakesATag(ObjectKind.TABLE, schema.child("q1.2030"));
    assertThatThrownBy(() -> tarn.schemas().load(catalog.child("sales")))
        .isInstanceOf(NotFoundException.class);
  }

  @Test
  void aNameThatWouldBeCutShortIsRefused() {
    assertThatThrownBy(() -> create("é".repeat(32), ID))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContaining("63 bytes");
  }

  @Test
  void aUrlsParametersAreKept() {
    tarn.catalogs()
        .alter(
            catalog,
            List.of(
                Change.setProperty(
                    "jdbc-url", server().url("postgres") + "?ApplicationName=audited")));
    tableNames();

    assertThat(sql("SELECT application_name FROM pg_stat_activity")).contains("audited");
  }

  @Test
  void aSchemaWithOnlyAFunctionIsNotEmpty() {
    sql("CREATE FUNCTION $.one() RETURNS int LANGUAGE sql AS 'SELECT 1'");

    assertThatThrownBy(() -> tarn.schemas().drop(schema, false))
        .isInstanceOf(NotEmptyException.class);
  }

  @Test
  void everyKindOfDependentOutsideASchemaIsNamed() {
    sql(
        "CREATE TYPE $.mood AS ENUM ('ok')",
        "CREATE SEQUENCE $.numbers",
        "CREATE FUNCTION $.touch() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END'",
        "CREATE TABLE $.parts (n serial PRIMARY KEY, m $.mood, note text CHECK (note <> '')) PARTITION BY LIST (n)",
        "CREATE TABLE $.one PARTITION OF $.parts FOR VALUES IN (1)",
        "CREATE TRIGGER ours BEFORE INSERT ON $.parts FOR EACH ROW EXECUTE FUNCTION $.touch()",
        "CREATE POLICY ours ON $.parts USING (n > 0)",
        "CREATE SCHEMA $_b",
        "CREATE TABLE $_b.t (id int PRIMARY KEY, m $.mood, n bigint DEFAULT nextval('$.numbers'))",
        "CREATE TABLE $_b.codes (id int PRIMARY KEY)",
        "ALTER TABLE $.parts ADD FOREIGN KEY (n) REFERENCES $_b.codes",
        "CREATE TRIGGER theirs BEFORE INSERT ON $_b.t FOR EACH ROW EXECUTE FUNCTION $.touch()",
        "CREATE POLICY theirs ON $_b.t USING (id IN (SELECT n FROM $.parts))",
        "CREATE TABLE $_b.two PARTITION OF $.parts FOR VALUES IN (2)",
        "CREATE MATERIALIZED VIEW $_b.kept AS SELECT n FROM $.parts",
        "CREATE FUNCTION $_b.f($.mood) RETURNS int LANGUAGE sql AS 'SELECT 1'",
        "CREATE TABLE $_b.whole (n int) PARTITION BY LIST (n)",
        "CREATE TABLE $.old PARTITION OF $_b.whole FOR VALUES IN (1)");

    assertThatThrownBy(() -> tarn.schemas().drop(schema, true))
        .hasMessageContainingAll(
            Stream.of(
                    "column $.t.m",
                    "default value for $.t.n",
                    "trigger theirs on $.t",
                    "policy theirs on $.t",
                    "table $.two",
                    "materialized view $.kept",
                    "function $.f(",
                    "table $.whole")
                .map(name -> name.replace("$", schema.last() + "_b"))
                .toArray(String[]::new))
        .hasMessageNotContaining("ours on " + schema.last() + ".");

    sql(
        "DROP TABLE $_b.t, $_b.two CASCADE",
        "DROP MATERIALIZED VIEW $_b.kept",
        "DROP FUNCTION $_b.f",
        "ALTER TABLE $_b.whole DETACH PARTITION $.old");
    tarn.schemas().drop(schema, true);
    assertThat(schemaNames(catalog)).doesNotContain(schema.last());
  }
}
