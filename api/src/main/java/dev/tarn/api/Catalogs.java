package dev.tarn.api;

import dev.tarn.api.error.SourceException;
import java.util.List;

/**
 * Operations on catalogs, whose names are {@code metalake.catalog}. A disabled catalog can only be
 * listed, loaded, enabled or dropped, and nothing in it can be reached.
 */
public interface Catalogs {
  CatalogInfo create(Name name, CatalogDefinition definition);

  /**
   * Fails as {@link #create} would, but creates nothing. Unlike that, it connects to a federated
   * catalog's source.
   *
   * @throws SourceException if the source cannot be reached
   */
  void test(Name name, CatalogDefinition definition);

  CatalogInfo load(Name name);

  Page<CatalogInfo> list(String metalake, PageRequest page);

  CatalogInfo alter(Name name, List<Change> changes);

  void setInUse(Name name, boolean inUse);

  void drop(Name name, DropMode mode);
}
