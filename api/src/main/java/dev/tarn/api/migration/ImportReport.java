package dev.tarn.api.migration;

import dev.tarn.api.ObjectKind;
import java.util.Comparator;
import java.util.List;

/** What an import did with each object, or in a dry run would do. */
public record ImportReport(List<Item> items) {

  public ImportReport {
    items =
        items.stream().sorted(Comparator.comparing(Item::name).thenComparing(Item::kind)).toList();
  }

  /** What became of an object. */
  public enum Outcome {
    CREATED,
    UPDATED,
    UNCHANGED,
    /** Tarn has become its only catalog. */
    TAKEN_OVER,
    /** The request's patterns do not take it. */
    EXCLUDED,
    /** Tarn has no place for it, or has something in its place. */
    LEFT_OUT,
    /** It was imported earlier, and the source no longer has it. It stays in Tarn. */
    GONE,
    FAILED
  }

  /**
   * One object.
   *
   * @param name as the source has it, below the catalog
   * @param remarks why it was not brought, or what of it was left out
   */
  public record Item(ObjectKind kind, String name, Outcome outcome, List<String> remarks) {

    public Item {
      remarks = List.copyOf(remarks);
    }
  }

  public List<Item> with(Outcome outcome) {
    return items.stream().filter(item -> item.outcome() == outcome).toList();
  }
}
