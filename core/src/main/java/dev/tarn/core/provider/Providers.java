package dev.tarn.core.provider;

import dev.tarn.api.Name;

/** Finds the provider of a catalog. */
@FunctionalInterface
public interface Providers {
  /** The provider of the catalog that a name lies in, which must exist and be in use. */
  Provider of(Name within);
}
