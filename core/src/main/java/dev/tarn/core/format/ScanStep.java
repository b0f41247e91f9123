package dev.tarn.core.format;

/** What a client asks of a scan that the catalog plans. The text is in its format's own terms. */
public record ScanStep(Kind kind, String text) {
  /** What the text is. */
  public enum Kind {
    /** A request for a new plan. */
    REQUEST,
    /** The id of a plan, whose first answer is wanted again. */
    PLAN,
    /** What an earlier answer gave for the files that follow. */
    TASK
  }
}
