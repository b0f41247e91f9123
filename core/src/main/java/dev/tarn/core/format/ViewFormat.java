package dev.tarn.core.format;

import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.spi.Document;

/** A protocol's own metadata for views, which is derived from Tarn's record or kept within it. */
public interface ViewFormat {
  String name();

  /**
   * The view's metadata, whose file exists when this returns.
   *
   * @throws InvalidArgumentException if the format cannot say what the view is
   */
  Document document(ViewState view, Placement placement);

  ViewState create(String request, Placement placement);

  /** The view that a metadata file describes. */
  ViewState register(String file);

  /**
   * The view after a request.
   *
   * @throws ConflictException if the request rests on a state that the view no longer has
   */
  ViewState commit(ViewState current, String request, Placement placement);

  /** A view whose files are to go to another folder from now on. */
  ViewState relocate(ViewState view, Placement placement);
}
