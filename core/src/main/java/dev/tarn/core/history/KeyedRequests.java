package dev.tarn.core.history;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.core.objects.KeyedRequest;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Tree;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.body.ReceiptBody;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The records by which a request that is sent again has no second effect. */
public record KeyedRequests(Workspace workspace) {
  private static final int BATCH = 500;

  /** A new attempt by the caller. */
  public KeyedRequest attempt(UUID key, String digest) {
    return new KeyedRequest(workspace.caller().user(), key, digest, UUID.randomUUID());
  }

  /**
   * Whether changes to a catalog are made elsewhere, and so cannot share a transaction with their
   * record.
   */
  public boolean isFederated(Name catalog) {
    Tree tree = workspace.tree();
    return tree.find(null, ObjectKind.METALAKE, catalog.parts().get(0))
        .flatMap(metalake -> tree.find(metalake, ObjectKind.CATALOG, catalog.last()))
        .filter(Node::isFederatedCatalog)
        .isPresent();
  }

  public Optional<ReceiptBody> find(KeyedRequest request) {
    return request.find(workspace.store(), now()).map(row -> (ReceiptBody) row.body());
  }

  /** Like {@link #find}, with what other nodes have recorded since this request began. */
  public Optional<ReceiptBody> findLatest(KeyedRequest request) {
    workspace.store().peers().await();
    return find(request);
  }

  /** As {@link KeyedRequest#settle}, in a transaction of its own. */
  public ReceiptBody settle(
      KeyedRequest request, ReceiptBody.Outcome outcome, @Nullable String answer) {
    Instant now = now();
    return workspace
        .store()
        .write(transaction -> request.settle(transaction, now, outcome, null, answer));
  }

  /** Frees the key of an attempt that is known to have changed nothing. */
  public void release(KeyedRequest request) {
    workspace.edit(edit -> edit.store().get(request.attempt()).map(edit::erase));
  }

  public void forgetExpired(BooleanSupplier stop) {
    String oldest = KeyedRequest.oldestName(now());
    while (!stop.getAsBoolean()) {
      List<Entry> expired =
          workspace.store().list(Entry.ROOT, ObjectKind.STORE, KeyedRequest.PREFIX, BATCH).stream()
              .filter(row -> row.name().compareTo(oldest) < 0)
              .toList();
      if (expired.isEmpty()) {
        return;
      }
      workspace.edit(edit -> expired.stream().map(edit::erase).toList());
    }
  }

  private Instant now() {
    return workspace.clock().instant().truncatedTo(ChronoUnit.MILLIS);
  }
}
