package dev.tarn.api.handle;

import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.CatalogInfo;
import dev.tarn.api.CatalogType;
import dev.tarn.api.Change;
import dev.tarn.api.DropMode;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.Tarn;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The catalogs of one metalake. */
public final class Metalake {
  private final Tarn tarn;
  private final Name name;

  /** See {@link Tarn#metalake}. */
  public Metalake(Tarn tarn, String name) {
    this.tarn = tarn;
    this.name = Name.of(name);
  }

  /** Creates a native catalog. */
  public Catalog createCatalog(String catalog) {
    return handle(tarn.catalogs().create(name.child(catalog), CatalogDefinition.nativeCatalog()));
  }

  /**
   * Creates a catalog.
   *
   * @param provider null for a FILESET or a MODEL catalog
   */
  public Catalog createCatalog(
      String catalog,
      CatalogType type,
      @Nullable String provider,
      @Nullable String comment,
      Map<String, String> properties) {
    return handle(
        tarn.catalogs()
            .create(
                name.child(catalog),
                new CatalogDefinition(type, provider, comment, properties, null)));
  }

  public Catalog loadCatalog(String catalog) {
    return handle(tarn.catalogs().load(name.child(catalog)));
  }

  public boolean catalogExists(String catalog) {
    return Tolerance.found(
        true, ObjectKind.CATALOG, name.child(catalog), () -> loadCatalog(catalog));
  }

  public List<String> listCatalogs() {
    return listCatalogsInfo().stream().map(Catalog::name).toList();
  }

  public List<Catalog> listCatalogsInfo() {
    return Page.all(page -> tarn.catalogs().list(name.last(), page).map(this::handle));
  }

  public Catalog alterCatalog(String catalog, Change... changes) {
    return handle(tarn.catalogs().alter(name.child(catalog), List.of(changes)));
  }

  public void enableCatalog(String catalog) {
    tarn.catalogs().setInUse(name.child(catalog), true);
  }

  public void disableCatalog(String catalog) {
    tarn.catalogs().setInUse(name.child(catalog), false);
  }

  /**
   * Drops a catalog, which must be disabled and empty unless {@code force} is set, and returns
   * whether it was there.
   */
  public boolean dropCatalog(String catalog, boolean force) {
    Name full = name.child(catalog);
    return Tolerance.found(
        true,
        ObjectKind.CATALOG,
        full,
        () -> tarn.catalogs().drop(full, force ? DropMode.FORCE : DropMode.IF_DISABLED_AND_EMPTY));
  }

  private Catalog handle(CatalogInfo info) {
    return new Catalog(tarn, info);
  }
}
