package dev.tarn.core.federation;

import static dev.tarn.core.store.SecretProperties.MASK;
import static dev.tarn.core.store.SecretProperties.hidden;
import static dev.tarn.core.store.SecretProperties.isSecret;
import static dev.tarn.core.store.SecretProperties.masked;
import static dev.tarn.core.store.SecretProperties.within;

import dev.tarn.api.Change;
import dev.tarn.api.PropertyMaps;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.core.store.Vault;
import dev.tarn.core.store.body.CatalogBody;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads and changes those of a catalog's properties that can be written but are never shown. */
public final class CatalogSecrets {
  private CatalogSecrets() {}

  /** All of a catalog's properties, as they were written. */
  public static Map<String, String> revealed(CatalogBody catalog) {
    Map<String, String> all = new HashMap<>(catalog.properties());
    all.putAll(Vault.requireOpen(catalog.secrets()));
    return PropertyMaps.copyOf(all);
  }

  /**
   * The secrets after some changes. Replacing all properties keeps the secrets that cannot be seen,
   * and a URL that is written back as it was shown keeps its password.
   */
  public static Map<String, String> apply(Map<String, String> secrets, List<Change> changes) {
    Map<String, String> result = new HashMap<>(secrets);
    for (Change change : changes) {
      if (change instanceof Change.SetProperty set) {
        set(result, set.property(), set.value());
      } else if (change instanceof Change.RemoveProperty remove) {
        result.remove(remove.property());
      } else if (change instanceof Change.ReplaceProperties replace) {
        result
            .keySet()
            .removeIf(name -> !isSecret(name) && !replace.properties().containsKey(name));
        replace.properties().forEach((name, value) -> set(result, name, value));
      }
    }
    return hidden(result);
  }

  private static void set(Map<String, String> secrets, String name, String value) {
    if (!value.equals(masked(secrets.getOrDefault(name, ""))) || isSecret(name)) {
      if (!isSecret(name) && within(name, value).anyMatch(MASK::equals)) {
        throw new InvalidArgumentException(
            "The new value of '%s' has %s where its password belongs. Write the password out."
                .formatted(name, MASK));
      }
      secrets.put(name, value);
    }
  }
}
