package dev.tarn.acceptance.cluster;

import dev.tarn.acceptance.Server;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * One protocol's words for what can be done to a table of {@code main.default}. Each creates tables
 * of another format.
 */
enum Door {
  ICEBERG("iceberg", "/iceberg/v1/main/namespaces/default/tables", "/metadata/properties"),
  PAIMON("paimon", "/paimon/v1/main/databases/default/tables", "/schema/options"),
  GRAVITINO(
      "delta", "/api/metalakes/default/catalogs/main/schemas/default/tables", "/table/properties"),
  UNITY("parquet", "/api/2.1/unity-catalog/tables", "/properties");

  final String format;
  private final String tables;

  /** Where the answer to a load has the table's properties. */
  final String properties;

  /** A request, whose body has single quotes for double ones. */
  record Request(String method, String path, String body) {
    Server.Answer send(Server node) {
      return node.send(method, path, body.replace('\'', '"'));
    }
  }

  Door(String format, String tables, String properties) {
    this.format = format;
    this.tables = tables;
    this.properties = properties;
  }

  /** The doors through which a table that this one made can be loaded and dropped. */
  List<Door> others() {
    return Stream.of(this, GRAVITINO, UNITY).distinct().toList();
  }

  Request create(String name, Path external) {
    return new Request(
        "POST",
        tables,
        switch (this) {
          case ICEBERG ->
              "{'name':'%s','schema':{'type':'struct','fields':[{'id':1,'name':'id','type':'int','required':false}]}}"
                  .formatted(name);
          case PAIMON ->
              "{'identifier':%s,'schema':{'fields':[{'id':0,'name':'id','type':'INT'}]}}"
                  .formatted(identifier(name));
          case GRAVITINO ->
              "{'name':'%s','columns':[{'name':'id','type':'integer'}],'properties':{'format':'delta'}}"
                  .formatted(name);
          case UNITY ->
              "{'name':'%s','catalog_name':'main','schema_name':'default','table_type':'EXTERNAL','data_source_format':'PARQUET','storage_location':'%s'}"
                  .formatted(name, external.resolve(name));
        });
  }

  Request load(String name) {
    return new Request("GET", path(name), "");
  }

  Request drop(String name) {
    return new Request("DELETE", path(name), "");
  }

  /**
   * Sets the properties {@code a} and {@code b} to one value. Unity cannot, and leaves it to
   * Gravitino.
   */
  Request commit(String name, int step) {
    return switch (this) {
      case ICEBERG ->
          new Request(
              "POST",
              path(name),
              "{'requirements':[],'updates':[{'action':'set-properties','updates':{'a':'%s'}},{'action':'set-properties','updates':{'b':'%1$s'}}]}"
                  .formatted(step));
      case PAIMON ->
          new Request(
              "POST",
              path(name),
              "{'changes':[{'action':'setOption','key':'a','value':'%s'},{'action':'setOption','key':'b','value':'%1$s'}]}"
                  .formatted(step));
      case GRAVITINO, UNITY -> commitAndRename(name, step, name);
    };
  }

  Request rename(String name, String target) {
    return switch (this) {
      case ICEBERG ->
          new Request(
              "POST",
              "/iceberg/v1/main/tables/rename",
              "{'source':{'namespace':['default'],'name':'%s'},'destination':{'namespace':['default'],'name':'%s'}}"
                  .formatted(name, target));
      case PAIMON ->
          new Request(
              "POST",
              "/paimon/v1/main/tables/rename",
              "{'source':%s,'destination':%s}".formatted(identifier(name), identifier(target)));
      case GRAVITINO, UNITY ->
          new Request(
              "POST",
              "/api/2.1/unity-catalog/delta/v1/catalogs/main/schemas/default/tables/"
                  + name
                  + "/rename",
              "{'new-name':'%s'}".formatted(target));
    };
  }

  /** One change to a table's files and to its name. */
  static Request commitAndRename(String name, int step, String target) {
    return new Request(
        "PUT",
        GRAVITINO.path(name),
        "{'updates':[{'@type':'setProperty','property':'a','value':'%s'},{'@type':'rename','newName':'%s'},{'@type':'setProperty','property':'b','value':'%1$s'}]}"
            .formatted(step, target));
  }

  static Request list() {
    return new Request("GET", GRAVITINO.tables, "");
  }

  private String path(String name) {
    return tables + (this == UNITY ? "/main.default." : "/") + name;
  }

  private static String identifier(String name) {
    return "{'database':'default','object':'" + name + "'}";
  }
}
