package dev.tarn.api.tag;

import dev.tarn.api.Change;
import dev.tarn.api.Members;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.error.AlreadyExistsException;
import java.util.List;

/**
 * Operations on tags, whose names are {@code metalake.tag}. A tag can mark a catalog and anything
 * in one, down to a top-level column, and all that lies under a marked object inherits it.
 */
public interface Tags extends Members<TagDefinition, TagInfo, Change> {
  /** The tags that an object has, in the order of their names. */
  List<Applied> of(ObjectRef object);

  /**
   * Takes some of an object's own tags from it, then gives it others, and returns what {@link #of}
   * then would.
   *
   * @throws AlreadyExistsException if the object itself has one of the tags to add
   */
  List<Applied> apply(ObjectRef object, List<String> add, List<String> remove);

  /** The objects that carry a tag themselves. */
  List<ObjectRef> objects(Name tag);

  /** A tag on an object. */
  record Applied(TagInfo tag, boolean inherited) {}
}
