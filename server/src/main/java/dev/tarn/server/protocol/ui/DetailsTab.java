package dev.tarn.server.protocol.ui;

import dev.tarn.api.Audit;
import dev.tarn.api.CatalogInfo;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.SchemaInfo;
import dev.tarn.api.Tarn;
import dev.tarn.api.fileset.FilesetDefinition;
import dev.tarn.api.fileset.FilesetInfo;
import dev.tarn.api.model.ModelInfo;
import dev.tarn.api.table.TableInfo;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An object's owner, dates, locations and properties. */
final class DetailsTab {
  private DetailsTab() {}

  static List<Block> of(Tarn tarn, ObjectRef object, ObjectInfo info) {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("Full name", object.name().display());
    if (info instanceof TableInfo table && table.location() != null) {
      facts.put(table.managed() ? "Managed location" : "External location", table.location());
    } else if (info instanceof FilesetInfo fileset) {
      fileset
          .locations()
          .forEach(
              (name, location) ->
                  facts.put(
                      name.equals(FilesetDefinition.UNNAMED) ? "Location" : "Location " + name,
                      location));
    } else if (info instanceof ModelInfo model) {
      facts.put("Location", model.location());
    } else if (info instanceof SchemaInfo schema && schema.storageRoot() != null) {
      facts.put("Storage root", schema.storageRoot());
    } else if (info instanceof CatalogInfo catalog && catalog.storageRoot() != null) {
      facts.put("Storage root", catalog.storageRoot());
    }
    if (!(info instanceof CatalogInfo catalog) || catalog.inUse()) {
      facts.put("Owner", AccessTab.owner(tarn, object));
    }
    Audit audit = info.audit();
    facts.put("Created", Cell.time(audit.createdAt()) + " by " + audit.createdBy());
    facts.put("Changed", Cell.time(audit.updatedAt()) + " by " + audit.updatedBy());
    facts.put("Id", info.id().toString());
    return List.of(
        new Block.Facts(facts),
        new Block.Heading("Properties"),
        info.properties().isEmpty()
            ? new Block.Note("There are none.")
            : new Block.Facts(info.properties()));
  }
}
