package dev.tarn.core.access;

import dev.tarn.api.access.SecretKeys;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.Sealing;
import dev.tarn.core.store.Store;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Rotates the key of the store's secrets. */
public record SecretKeyRules(Workspace workspace, Guard guard) implements SecretKeys {
  private static final Logger LOG = LoggerFactory.getLogger(SecretKeyRules.class);

  /** The key is on the disk before any secret is under it, and the secrets change all at once. */
  @Override
  public Rotation rotate() {
    Sealing sealing = sealing();
    sealing.addKey();
    return store().peers().exist() ? new Rotation(sealing.newestKey(), false, List.of()) : finish();
  }

  @Override
  public Rotation finish() {
    Sealing sealing = sealing();
    List<Entry> unreadable = sealing.sealWithNewestKey();
    LOG.info("{} had the secrets encrypted with the key {}", guard.who(), sealing.newestKey());
    return new Rotation(
        sealing.newestKey(),
        true,
        unreadable.stream()
            .map(workspace.tree()::nodeOf)
            .map(node -> node.ref().toString())
            .toList());
  }

  private Sealing sealing() {
    guard.requireAdministrator("rotate the key of the store's secrets");
    return store()
        .sealing()
        .orElseThrow(() -> new UnsupportedException("This store does not encrypt its secrets."));
  }

  private Store store() {
    return workspace.store();
  }
}
