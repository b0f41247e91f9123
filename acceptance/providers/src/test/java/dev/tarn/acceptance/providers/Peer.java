package dev.tarn.acceptance.providers;

import java.util.List;
import java.util.Map;

/** A source's own client, which has nothing of Tarn's in it. One has only what its source has. */
interface Peer {
  List<String> schemas() throws Exception;

  default void createSchema(String schema) throws Exception {
    throw new UnsupportedOperationException();
  }

  default void dropSchema(String schema) throws Exception {
    throw new UnsupportedOperationException();
  }

  /** The names of a schema's tables, or of its topics. */
  List<String> members(String schema) throws Exception;

  /** Creates a topic, or a table with one column of integers. */
  void createMember(String schema, String name, String column) throws Exception;

  default Seen table(String schema, String table) throws Exception {
    throw new UnsupportedOperationException();
  }

  default void createView(String schema, String view, String sql) throws Exception {
    throw new UnsupportedOperationException();
  }

  /** Each view's SQL, by its name. */
  default Map<String, String> views(String schema) throws Exception {
    throw new UnsupportedOperationException();
  }

  default void close() throws Exception {}

  /** A table as its source has it. */
  record Seen(String comment, List<Field> fields, List<String> key, List<String> partitions) {
    List<String> names() {
      return fields.stream().map(Field::name).toList();
    }

    Field field(String name) {
      return fields.get(names().indexOf(name));
    }
  }

  /** A column, whose type is in its source's words. */
  record Field(String name, String type, boolean nullable, String comment) {}
}
