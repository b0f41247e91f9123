package dev.tarn.providers.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.spi.Document;
import dev.tarn.core.source.SourceDocuments;
import dev.tarn.formats.iceberg.IcebergMetadata;
import dev.tarn.json.Json;
import dev.tarn.storage.Location;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.catalog.Catalog;

/** A catalog's tables for Iceberg's REST protocol. */
record IcebergDocuments(Backend backend, IcebergTables tables) implements SourceDocuments {
  @Override
  public Document load(Name name) {
    return document(tables.load(name).current());
  }

  @Override
  public Document stage(Name name, String request) {
    requireVacant(request);
    return new Document(null, TableMetadataParser.toJson(begin(name, request).currentMetadata()));
  }

  @Override
  public Document register(Name name, String file, boolean overwrite) {
    tables.register(name, file, overwrite);
    return load(name);
  }

  @Override
  public Document create(Name name, String request) {
    if (Json.parse(request.getBytes(UTF_8), "The request's body").has("updates")) {
      // The end of a staged create, whose files were written with the ids that its updates give.
      BaseTransaction transaction = begin(name, request);
      TableMetadata first =
          IcebergMetadata.create(
              request, Location.parseLiteral(transaction.currentMetadata().location()));
      backend.act(ObjectKind.TABLE, name, () -> transaction.underlyingOps().commit(null, first));
    } else {
      requireVacant(request);
      backend.act(ObjectKind.TABLE, name, builder(name, request)::create);
    }
    return load(name);
  }

  @Override
  public Document commit(Name name, String request) {
    return document(tables.commit(name, base -> IcebergMetadata.commit(base, request)));
  }

  private void requireVacant(String request) {
    tables.requireVacant(IcebergMetadata.create(request, IcebergTables.UNPLACED));
  }

  private BaseTransaction begin(Name name, String request) {
    return (BaseTransaction)
        backend.ask(ObjectKind.TABLE, name, builder(name, request)::createTransaction);
  }

  private Catalog.TableBuilder builder(Name name, String request) {
    return tables.builder(name, IcebergMetadata.create(request, IcebergTables.UNPLACED));
  }

  private static Document document(TableMetadata table) {
    return new Document(table.metadataFileLocation(), TableMetadataParser.toJson(table));
  }
}
