package dev.tarn.core.store;

import java.io.OutputStream;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;

/** Keeps {@link Body#secrets} encrypted in another store, which never sees them in the clear. */
public final class SealingStore extends OpeningReader implements Store {
  private final Store store;

  public SealingStore(Store store, Vault vault) {
    super(store, vault);
    this.store = store;
  }

  @Override
  public <T> T write(Function<Transaction, T> work) {
    return store.write(transaction -> work.apply(new SealingTransaction(transaction, vault)));
  }

  @Override
  public ChangeLog log() {
    return store.log();
  }

  @Override
  public Peers peers() {
    return store.peers();
  }

  @Override
  public List<UUID> matching(List<String> terms, int offset, int limit) {
    return store.matching(terms, offset, limit);
  }

  /** Secrets stay encrypted in it. */
  @Override
  public void backup(OutputStream out) {
    store.backup(out);
  }

  @Override
  public void close() {
    store.close();
  }

  private static final class SealingTransaction extends OpeningReader implements Transaction {
    private final Transaction transaction;

    SealingTransaction(Transaction transaction, Vault vault) {
      super(transaction, vault);
      this.transaction = transaction;
    }

    @Override
    public void insert(Entry entry) {
      transaction.insert(vault.seal(entry));
    }

    @Override
    public void update(Entry before, Entry after) {
      transaction.update(vault.seal(before), vault.seal(after));
    }

    @Override
    public void delete(Entry entry) {
      transaction.delete(vault.seal(entry));
    }

    @Override
    public void log(LoggedChange change) {
      transaction.log(change);
    }

    @Override
    public void onChange(Consumer<Entry> listener) {
      transaction.onChange(listener);
    }
  }
}
