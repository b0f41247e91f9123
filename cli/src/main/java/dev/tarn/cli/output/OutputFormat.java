package dev.tarn.cli.output;

/** The values of {@code --output}. */
public enum OutputFormat {
  TABLE("table"),
  CSV("csv"),
  JSON("json"),
  JSON_PRETTY("jsonPretty"),
  JSON_LINES("jsonl");

  private final String spelling;

  OutputFormat(String spelling) {
    this.spelling = spelling;
  }

  /** As it is typed. */
  @Override
  public String toString() {
    return spelling;
  }
}
