package dev.tarn.core.provider;

import dev.tarn.api.Schemas;
import dev.tarn.api.spi.SourceReads;
import dev.tarn.api.table.Partitions;
import dev.tarn.api.table.Tables;
import dev.tarn.api.topic.Topics;
import dev.tarn.api.view.Views;

/**
 * The operations on one catalog's contents, carried out where their truth lives. They check no
 * rights.
 */
public interface Provider {
  Schemas schemas();

  Tables tables();

  Views views();

  Topics topics();

  Partitions partitions();

  SourceReads reads();

  TableDocuments tableDocuments(String format);

  ViewDocuments viewDocuments(String format);
}
