package dev.tarn.engine.progress;

/** Hears how a load or an export goes. */
@FunctionalInterface
public interface Observer {
  /** Something that was skipped, nulled or chosen for the user. */
  void remark(String text);

  /** A pass over the rows begins. {@code activity} is a word such as {@code Loading}. */
  default Progress begin(String activity) {
    return Progress.NONE;
  }
}
