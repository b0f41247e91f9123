package dev.tarn.storage;

import dev.tarn.api.storage.DataRef;
import dev.tarn.api.storage.Lease;
import dev.tarn.api.storage.Leases;
import java.time.Clock;
import java.util.Set;

/**
 * A kind of store that is reached with credentials. Making one must not load the store's own
 * libraries, since every process makes them all.
 */
public interface StorageService {
  /** What users call it. */
  String name();

  /** The schemes of its locations. */
  Set<String> schemes();

  /** How the top of such a store is spelled, for a message. */
  String rootForm();

  /** Refuses a location that cannot be that of an external location, without calling the store. */
  void checkRoot(Location root);

  LeaseForms forms();

  /** The catalog's own way in. Its calls take their turns in {@code bulkheads}. */
  Accounts accounts(Bulkhead.Group bulkheads, Clock clock);

  /** A client's way in. It starts with {@code first}, and asks for each lease after that. */
  Storage open(Lease first, Leases leases, DataRef data, Clock clock);

  /** What the catalog does with the credentials of its external locations. */
  interface Accounts {
    /** The files of the account's external location. */
    Storage storage(Account account);

    /** Gives others access to a folder in the account's external location. */
    Delegate delegate(Account account, Location folder);
  }
}
