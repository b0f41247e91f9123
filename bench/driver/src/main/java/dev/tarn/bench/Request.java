package dev.tarn.bench;

/**
 * A kind of request. In its path and its body, {@code @T} stands for one of the tables and
 * {@code @U} for a new name.
 *
 * @param body empty for none
 */
record Request(String method, String path, String body) {
  static Request get(String path) {
    return new Request("GET", path, "");
  }

  /** Takes JSON with single quotes, which is easier to read in Java. */
  static Request post(String path, String json) {
    return new Request("POST", path, json.replace('\'', '"'));
  }

  /** The request for the table of this number. */
  Request on(int table) {
    String name = "t" + table;
    return new Request(method, path.replace("@T", name), body.replace("@U", name));
  }
}
