package dev.tarn.formats.table;

import java.util.List;

/**
 * Files that may be merged with each other, such as those of a partition.
 *
 * @param members oldest first
 */
public record FileGroup(Merging merging, List<Member> members) {
  /** Which of the files can be merged. */
  public enum Merging {
    ANY,
    /** Readers rely on the order of the rows. */
    NEIGHBOURS,
    /** Their keys have yet to be merged, which takes them all. */
    ALL,
    /** Their keys are merged, and the format has chosen their sizes. */
    NONE
  }

  /**
   * A file, whose statistics need have no more than its number of rows.
   *
   * @param deletedRows how many of its records no longer count. It may be an estimate, but is 0
   *     only if there are none
   */
  public record Member(TableFile file, long deletedRows) {}
}
