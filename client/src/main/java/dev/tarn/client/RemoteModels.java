package dev.tarn.client;

import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.VersionChange;
import dev.tarn.api.model.ModelDefinition;
import dev.tarn.api.model.ModelInfo;
import dev.tarn.api.model.ModelVersion;
import dev.tarn.api.model.Models;
import dev.tarn.api.model.VersionDefinition;
import java.util.List;
import java.util.Map;

/** Models on a server. */
final class RemoteModels extends RemoteMembers<ModelDefinition, ModelInfo, Change>
    implements Models {
  private final Resource<ModelVersion> versions;

  RemoteModels(Transport transport) {
    super(transport, "models", ModelInfo.class);
    this.versions = new Resource<>(transport, "model-versions", ModelVersion.class);
  }

  @Override
  public ModelVersion addVersion(Name model, VersionDefinition definition) {
    return versions.change(model, "add", definition);
  }

  @Override
  public ModelVersion loadVersion(Name model, String version) {
    return versions.load(model.child(version));
  }

  @Override
  public Page<ModelVersion> versions(Name model, PageRequest page) {
    return versions.list(model, page);
  }

  @Override
  public ModelVersion alterVersion(
      Name model, String version, List<? extends VersionChange> changes) {
    return versions.alter(model.child(version), changes);
  }

  @Override
  public void dropVersion(Name model, String version) {
    versions.run(model.child(version), "drop", Map.of());
  }
}
