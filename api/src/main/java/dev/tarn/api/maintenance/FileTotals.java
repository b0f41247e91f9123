package dev.tarn.api.maintenance;

/** A number of files, and their size. */
public record FileTotals(long files, long bytes) {
  public static final FileTotals NONE = new FileTotals(0, 0);

  public FileTotals plus(FileTotals other) {
    return new FileTotals(files + other.files, bytes + other.bytes);
  }

  public FileTotals minus(FileTotals other) {
    return new FileTotals(files - other.files, bytes - other.bytes);
  }
}
