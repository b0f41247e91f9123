package dev.tarn.formats.iceberg;

import dev.tarn.api.error.InvalidArgumentException;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.rest.requests.UpdateTableRequest;

/** A commit to a table that exists. */
final class Updates {
  private Updates() {}

  static TableMetadata apply(TableMetadata base, UpdateTableRequest request) {
    request.requirements().forEach(requirement -> requirement.validate(base));
    TableMetadata.Builder builder = TableMetadata.buildFrom(base);
    request.updates().forEach(update -> update.applyTo(builder));
    TableMetadata next = builder.build();
    if (base.uuid() != null && !base.uuid().equalsIgnoreCase(next.uuid())) {
      throw new InvalidArgumentException(
          "A table's UUID cannot change: its readers would take it for another table.");
    }
    ReservedProperties.refuseIn(next, base.properties());
    return next;
  }
}
