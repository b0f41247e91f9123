package dev.tarn.core.store.body;

import dev.tarn.api.ObjectKind;
import dev.tarn.api.access.Privilege;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who may do what with an object.
 *
 * @param owner null while that is the object's creator
 */
public record GrantsBody(
    ObjectKind of,
    List<String> path,
    @Nullable String sourceId,
    @Nullable UUID owner,
    List<Granted> granted)
    implements AttachmentBody {
  /** One privilege of one principal. */
  public record Granted(UUID principal, Privilege privilege, boolean denied) {}

  @Override
  public ObjectKind kind() {
    return ObjectKind.GRANT;
  }

  @Override
  public AttachmentBody at(List<String> path, @Nullable String sourceId) {
    return new GrantsBody(of, path, sourceId, owner, granted);
  }

  public GrantsBody withOwner(@Nullable UUID owner) {
    return new GrantsBody(of, path, sourceId, owner, granted);
  }

  public GrantsBody withGranted(List<Granted> granted) {
    return new GrantsBody(of, path, sourceId, owner, granted);
  }

  public List<Granted> denials() {
    return granted.stream().filter(Granted::denied).toList();
  }

  @Override
  public Set<UUID> references() {
    return Stream.concat(Stream.ofNullable(owner), granted.stream().map(Granted::principal))
        .collect(Collectors.toSet());
  }
}
