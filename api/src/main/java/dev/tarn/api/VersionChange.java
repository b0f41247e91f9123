package dev.tarn.api;

/** A change to a version of a model. A version cannot be renamed. */
public sealed interface VersionChange
    permits Change,
        VersionChange.SetUri,
        VersionChange.RemoveUri,
        VersionChange.AddAlias,
        VersionChange.RemoveAlias,
        VersionChange.Finish {
  /** Adds a URI, or replaces the one of that name. */
  record SetUri(String name, String uri) implements VersionChange {}

  /** Removes a URI, if it is there. One must be left. */
  record RemoveUri(String name) implements VersionChange {}

  /** Gives the version an alias that no other version has. */
  record AddAlias(String alias) implements VersionChange {}

  /** Takes an alias from the version, if it has it. */
  record RemoveAlias(String alias) implements VersionChange {}

  /** Says that all the files of a hosted version are in its folder. This is done once. */
  record Finish() implements VersionChange {}
}
