package dev.tarn.formats.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.spi.Document;
import dev.tarn.api.view.Query;
import dev.tarn.api.view.Representation;
import dev.tarn.core.format.Placement;
import dev.tarn.core.format.ViewFormat;
import dev.tarn.core.format.ViewState;
import dev.tarn.json.Comments;
import dev.tarn.storage.FileErrors;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import dev.tarn.storage.WriteMode;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.Schema;
import org.apache.iceberg.rest.requests.CreateViewRequest;
import org.apache.iceberg.rest.requests.CreateViewRequestParser;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequestParser;
import org.apache.iceberg.view.ImmutableViewVersion;
import org.apache.iceberg.view.SQLViewRepresentation;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewMetadataParser;
import org.apache.iceberg.view.ViewRepresentation;
import org.apache.iceberg.view.ViewVersion;

/**
 * Views as Iceberg's. Requests are the bodies of the REST protocol's, and documents are view
 * metadata.
 */
public final class IcebergViews implements ViewFormat {
  private final Storage storage;

  public IcebergViews(Storage storage) {
    this.storage = storage;
  }

  @Override
  public String name() {
    return IcebergFormat.NAME;
  }

  @Override
  public Document document(ViewState view, Placement placement) {
    String text = DerivedView.text(view, placement);
    Document kept = view.documents().get(name());
    if (kept != null && kept.file() != null && kept.text().equals(text)) {
      return kept;
    }
    // A file is named for its content, so whoever derives the same metadata finds it written.
    ViewMetadata metadata = Failures.explained(() -> ViewMetadataParser.fromJson(text));
    String file =
        String.format(
            Locale.ROOT,
            "%s/%05d-%s%s",
            MetadataText.folder(metadata.location(), metadata.properties()),
            view.current(),
            UUID.nameUUIDFromBytes(text.getBytes(UTF_8)),
            MetadataText.SUFFIX);
    Location location = Location.parseLiteral(file);
    try {
      if (!storage.exists(location)) {
        storage.createFolders(location.parent());
        storage.write(location, WriteMode.REPLACE, text);
      }
    } catch (IOException e) {
      throw FileErrors.refusal("write " + file, e);
    }
    return new Document(file, text);
  }

  @Override
  public ViewState create(String request, Placement placement) {
    return Failures.explained(
        () -> {
          CreateViewRequest create = CreateViewRequestParser.fromJson(request);
          ViewMetadata metadata =
              ViewMetadata.builder()
                  .assignUUID(placement.id().toString())
                  .setLocation(
                      requireNonNullElse(create.location(), placement.folder().toLiteral()))
                  .setCurrentVersion(
                      ImmutableViewVersion.builder()
                          .from(create.viewVersion())
                          .versionId(1)
                          .build(),
                      create.schema())
                  .setProperties(create.properties())
                  .build();
          return state(
              metadata, List.of(), new Document(null, ViewMetadataParser.toJson(metadata)));
        });
  }

  @Override
  public ViewState relocate(ViewState view, Placement placement) {
    ObjectNode json = MetadataText.parse(requireNonNull(view.documents().get(name())).text());
    Map<String, Document> documents = new HashMap<>(view.documents());
    documents.put(
        name(),
        new Document(null, json.put("location", placement.folder().toLiteral()).toString()));
    return new ViewState(
        view.versions(), view.current(), view.comment(), view.properties(), documents);
  }

  @Override
  public ViewState register(String file) {
    String text = MetadataText.readGiven(storage, file);
    return Failures.explained(
        () -> state(ViewMetadataParser.fromJson(text), List.of(), new Document(file, text)));
  }

  @Override
  public ViewState commit(ViewState current, String request, Placement placement) {
    return Failures.explained(
        () -> {
          ViewMetadata base = ViewMetadataParser.fromJson(DerivedView.text(current, placement));
          UpdateTableRequest commit = UpdateTableRequestParser.fromJson(request);
          commit.requirements().forEach(requirement -> requirement.validate(base));
          ViewMetadata.Builder builder = ViewMetadata.buildFrom(base);
          commit.updates().forEach(update -> update.applyTo(builder));
          ViewMetadata next = builder.build();
          return next.changes().isEmpty()
              ? current
              : state(
                  next, current.versions(), new Document(null, ViewMetadataParser.toJson(next)));
        });
  }

  /**
   * A version that Tarn already {@code knows} stays as it is, with all that Iceberg cannot say of
   * it.
   */
  private ViewState state(
      ViewMetadata metadata, List<dev.tarn.api.view.ViewVersion> knows, Document document) {
    return new ViewState(
        metadata.versions().stream()
            .sorted(Comparator.comparingInt(ViewVersion::versionId))
            .map(
                version ->
                    knows.stream()
                        .filter(known -> known.number() == version.versionId())
                        .findFirst()
                        .orElseGet(() -> neutral(version, metadata)))
            .toList(),
        metadata.currentVersion().versionId(),
        Comments.in(metadata.properties()),
        Comments.without(metadata.properties()),
        Map.of(name(), document));
  }

  static dev.tarn.api.view.ViewVersion neutral(ViewVersion version, ViewMetadata metadata) {
    List<Representation> representations = new ArrayList<>();
    for (ViewRepresentation representation : version.representations()) {
      if (!(representation instanceof SQLViewRepresentation sql)) {
        throw new InvalidArgumentException(
            "A view's representations must be of the type sql, not " + representation.type() + ".");
      }
      representations.add(new Representation(sql.dialect(), sql.sql()));
    }
    Schema schema = requireNonNull(metadata.schemasById().get(version.schemaId()));
    return new dev.tarn.api.view.ViewVersion(
        version.versionId(),
        Instant.ofEpochMilli(version.timestampMillis()),
        Query.of(TypeReader.columns(schema.asStruct()), representations)
            .withDefaults(version.defaultCatalog(), List.of(version.defaultNamespace().levels())));
  }
}
