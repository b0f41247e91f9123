package dev.tarn.core.provider;

import dev.tarn.api.Name;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.spi.Document;
import dev.tarn.api.table.TableInfo;
import dev.tarn.core.format.DocumentFormat;
import dev.tarn.core.format.Draft;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The tables of one format, in that format's own terms. A table of another format is not found,
 * though its name is taken, unless it is {@linkplain #isMirrored mirrored}.
 */
public interface TableDocuments {
  /**
   * A request for one table, which it either creates or changes.
   *
   * @param id the id that the table must have, if the client says
   */
  record Request(Name table, boolean creates, String text, @Nullable UUID id) {
    public Request(Name table, boolean creates, String text) {
      this(table, creates, text, null);
    }
  }

  /** What a format says of a table, and the table that it was said of. */
  record Answer(TableInfo table, String text) {}

  Page<String> names(Name schema, PageRequest page);

  Document load(Name name);

  /** Whether a table of another format is listed and loaded too, for reading only. */
  default boolean isMirrored(Name name) {
    return false;
  }

  /** The answer to any change of a mirrored table. */
  static ForbiddenException readOnly(Name table, String format) {
    return new ForbiddenException(
        "Table %s has the format %s, and is read-only here. Change, rename or drop it with a client of that format, or with the tarn command."
            .formatted(table.display(), format));
  }

  /** Puts a question to {@link DocumentFormat#answer}. */
  default Answer ask(Name name, String question) {
    throw new UnsupportedException("This catalog answers no questions about a table's files.");
  }

  /**
   * What a request would create. Nothing is written, and only a {@link StagingFormat}'s is stored.
   */
  Document stage(Name name, String request);

  /** Records the table that a metadata file describes, if asked in place of one of that name. */
  Document register(Name name, String file, boolean overwrite);

  /**
   * Commits a metadata file that the client has written, as by {@link DocumentFormat#swap}.
   *
   * @param expected the file that the table must still have
   */
  default void swap(Name name, String expected, String file) {
    throw new UnsupportedException("This catalog takes no commit by the name of a metadata file.");
  }

  /**
   * Applies requests for distinct tables of one catalog: all of them, or none.
   *
   * @return for each, its {@link Draft#receipt}, or else the table's document
   */
  List<Document> commit(List<Request> requests);
}
