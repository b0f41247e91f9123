package dev.tarn.api.job;

import dev.tarn.api.error.InvalidArgumentException;

/**
 * How far a job has come in one pass over a table. Either figure is 0 where it is not known.
 *
 * @param activity a word such as {@code Optimizing}
 */
public record JobProgress(String activity, long rows, int percent) {
  public JobProgress {
    if (activity.length() > 1000 || rows < 0 || percent < 0 || percent > 100) {
      throw new InvalidArgumentException(
          "Progress is a few words, a number of rows, and a percentage from 0 to 100.");
    }
  }
}
