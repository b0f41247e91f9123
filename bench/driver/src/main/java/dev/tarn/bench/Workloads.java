package dev.tarn.bench;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * One protocol's requests on a schema of its own, whose tables have 20 columns.
 *
 * @param schema makes the schema
 */
record Workloads(String protocol, Request schema, Request create, Request load, Request list) {
  static final int TABLES = 1000;
  private static final int COLUMNS = 20;

  /** Tarn's protocols besides Iceberg's. */
  static List<Workloads> others() {
    return List.of(gravitino(), unity("unity", COLUMNS), paimon());
  }

  static Workloads iceberg() {
    return iceberg("/iceberg/v1/main");
  }

  static Workloads reference() {
    return iceberg("/v1");
  }

  /** External Parquet tables, which have no files. A list is a page of 50. */
  static Workloads unity(String schema, int columns) {
    String root = "/api/2.1/unity-catalog";
    String fields =
        columns(
            columns,
            (i, type) ->
                "{'name':'column_%s','position':%s,'type_text':'%s','type_name':'%s','nullable':true,'type_json':'{\\'name\\':\\'column_%1$s\\',\\'type\\':\\'%3$s\\',\\'nullable\\':true,\\'metadata\\':{}}'}"
                    .formatted(i, i, type, type.toUpperCase(Locale.ROOT)));
    return new Workloads(
        "Unity",
        Request.post(root + "/schemas", "{'catalog_name':'main','name':'%s'}".formatted(schema)),
        Request.post(
            root + "/tables",
            "{'catalog_name':'main','schema_name':'%s','name':'@U','table_type':'EXTERNAL','data_source_format':'PARQUET','storage_location':'file:///srv/bench/%1$s/@U','columns':[%s]}"
                .formatted(schema, fields)),
        Request.get(root + "/tables/main." + schema + ".@T"),
        Request.get(root + "/tables?catalog_name=main&max_results=50&schema_name=" + schema));
  }

  /** Sets a property of an Iceberg table. */
  Request commit() {
    return Request.post(
        load.path(),
        "{'requirements':[],'updates':[{'action':'set-properties','updates':{'k':'@U'}}]}");
  }

  /** Makes the schema, and tables named from {@code t0} up. */
  void fill(Server server, int tables) {
    server.send(schema);
    IntStream.range(0, tables).forEach(table -> server.send(create.on(table)));
  }

  private static Workloads iceberg(String root) {
    String tables = root + "/namespaces/iceberg/tables";
    String fields =
        columns(
            COLUMNS,
            (i, type) ->
                "{'id':%s,'name':'column_%s','type':'%s','required':false}"
                    .formatted(i + 1, i, type));
    return new Workloads(
        "Iceberg",
        Request.post(root + "/namespaces", "{'namespace':['iceberg']}"),
        Request.post(
            tables, "{'name':'@U','schema':{'type':'struct','fields':[%s]}}".formatted(fields)),
        Request.get(tables + "/@T"),
        Request.get(tables));
  }

  private static Workloads gravitino() {
    String schemas = "/api/metalakes/default/catalogs/main/schemas";
    String tables = schemas + "/gravitino/tables";
    String fields = columns(COLUMNS, "{'name':'column_%s','type':'%s'}"::formatted);
    return new Workloads(
        "Gravitino",
        Request.post(schemas, "{'name':'gravitino'}"),
        Request.post(tables, "{'name':'@U','columns':[%s]}".formatted(fields)),
        Request.get(tables + "/@T"),
        Request.get(tables));
  }

  private static Workloads paimon() {
    String databases = "/paimon/v1/main/databases";
    String tables = databases + "/paimon/tables";
    String fields =
        columns(
            COLUMNS,
            (i, type) ->
                "{'id':%s,'name':'column_%1$s','type':'%s'}"
                    .formatted(i, type.equals("long") ? "BIGINT" : "STRING"));
    return new Workloads(
        "Paimon",
        Request.post(databases, "{'name':'paimon','options':{}}"),
        Request.post(
            tables,
            "{'identifier':{'database':'paimon','object':'@U'},'schema':{'fields':[%s],'partitionKeys':[],'primaryKeys':[],'options':{}}}"
                .formatted(fields)),
        Request.get(tables + "/@T"),
        Request.get(tables));
  }

  private static String columns(int count, BiFunction<Integer, String, String> column) {
    return IntStream.range(0, count)
        .mapToObj(i -> column.apply(i, i % 2 == 0 ? "string" : "long"))
        .collect(joining(","));
  }
}
