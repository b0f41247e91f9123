package dev.tarn.api.activity;

/** What the purge of a dropped object does with its files. */
public enum FileFate {
  NONE("it has none"),
  DELETED("they are Tarn's to delete"),
  /** Of a schema or the like, whose objects each have a fate of their own. */
  MANAGED_DELETED("only the managed ones are Tarn's to delete"),
  EXTERNAL("they are external"),
  PROTECTED("the table's properties forbid deleting them"),
  SHARED("another object has used that folder"),
  BORROWED("another store holds them"),
  OUT_OF_REACH("Tarn has no credentials for them");

  private final String reason;

  FileFate(String reason) {
    this.reason = reason;
  }

  /** A clause that can follow "because". */
  public String reason() {
    return reason;
  }
}
