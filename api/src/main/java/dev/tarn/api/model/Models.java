package dev.tarn.api.model;

import dev.tarn.api.Change;
import dev.tarn.api.Members;
import dev.tarn.api.Name;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.VersionChange;
import java.util.List;

/**
 * Operations on models, which are dropped with their versions. A {@code version} is given by its
 * number or by an alias.
 */
public interface Models extends Members<ModelDefinition, ModelInfo, Change> {
  ModelVersion addVersion(Name model, VersionDefinition definition);

  ModelVersion loadVersion(Name model, String version);

  /** Lists versions in the order of their numbers. */
  Page<ModelVersion> versions(Name model, PageRequest page);

  ModelVersion alterVersion(Name model, String version, List<? extends VersionChange> changes);

  /** Drops a version, and frees its aliases. */
  void dropVersion(Name model, String version);
}
