package dev.tarn.formats.iceberg.rows;

import dev.tarn.api.Name;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.spi.Commits;
import dev.tarn.api.spi.Document;
import dev.tarn.formats.iceberg.IcebergFileIO;
import dev.tarn.formats.table.TableAccess;
import java.util.UUID;
import org.apache.iceberg.TableMetadataParser;

/** An Iceberg table as of the metadata file that a metastore names, which takes no commits. */
public record PinnedMetadata(TableAccess access) implements Commits {
  @Override
  public Document load(Name table) {
    String file = access.table().properties().get("metadata_location");
    if (file == null) {
      throw new UnsupportedException("the metastore does not name its metadata file");
    }
    return new Document(
        file,
        TableMetadataParser.toJson(
            TableMetadataParser.read(new IcebergFileIO(access.storage()), file)));
  }

  @Override
  public Document commit(Name table, String request) {
    throw readOnly();
  }

  @Override
  public void report(Name table, UUID id) {
    throw readOnly();
  }

  private static UnsupportedException readOnly() {
    return new UnsupportedException(
        "change it through a lakehouse-iceberg catalog on this metastore");
  }
}
