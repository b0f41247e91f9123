package dev.tarn.core.store;

import dev.tarn.api.ObjectKind;
import dev.tarn.core.storage.Location;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads another reader's objects with their secrets decrypted. */
abstract class OpeningReader implements StoreReader {
  private final StoreReader sealed;
  final Vault vault;

  OpeningReader(StoreReader sealed, Vault vault) {
    this.sealed = sealed;
    this.vault = vault;
  }

  @Override
  public Optional<Entry> find(Slot slot) {
    return sealed.find(slot).map(vault::open);
  }

  @Override
  public Optional<Entry> get(UUID id) {
    return sealed.get(id).map(vault::open);
  }

  @Override
  public List<Entry> list(UUID parent, ObjectKind kind, String after, int limit) {
    return open(sealed.list(parent, kind, after, limit));
  }

  @Override
  public List<String> names(
      UUID parent, ObjectKind kind, @Nullable String variant, String after, int limit) {
    return sealed.names(parent, kind, variant, after, limit);
  }

  @Override
  public List<Entry> children(
      UUID parent, Set<ObjectKind> kinds, Set<Entry.State> states, int limit) {
    return open(sealed.children(parent, kinds, states, limit));
  }

  @Override
  public List<Entry> referring(UUID target) {
    return open(sealed.referring(target));
  }

  @Override
  public List<Entry> inState(Entry.State state) {
    return open(sealed.inState(state));
  }

  @Override
  public List<Entry> overlapping(Location location) {
    return open(sealed.overlapping(location));
  }

  @Override
  public List<String> namesConcerning(
      UUID parent, ObjectKind kind, @Nullable String creator, Set<UUID> targets) {
    return sealed.namesConcerning(parent, kind, creator, targets);
  }

  private List<Entry> open(List<Entry> entries) {
    return entries.stream().map(vault::open).toList();
  }
}
