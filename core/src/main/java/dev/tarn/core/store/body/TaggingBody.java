package dev.tarn.core.store.body;

import dev.tarn.api.ObjectKind;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The tags of an object and of its columns. */
public record TaggingBody(
    ObjectKind of, List<String> path, @Nullable String sourceId, List<Mark> marks)
    implements AttachmentBody {
  /** One tag, on a column unless that is null. */
  public record Mark(UUID tag, @Nullable String column, int columnId) {}

  @Override
  public ObjectKind kind() {
    return ObjectKind.TAGGING;
  }

  @Override
  public AttachmentBody at(List<String> path, @Nullable String sourceId) {
    return new TaggingBody(of, path, sourceId, marks);
  }

  @Override
  public Set<UUID> references() {
    return marks.stream().map(Mark::tag).collect(Collectors.toSet());
  }
}
