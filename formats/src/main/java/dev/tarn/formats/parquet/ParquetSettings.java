package dev.tarn.formats.parquet;

import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.conf.HadoopParquetConfiguration;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.hadoop.codec.ZstandardCodec;

/** The configuration that Parquet's readers and writers share. */
final class ParquetSettings {
  /** Left to itself, Parquet has Hadoop parse its XML defaults anew for every file. */
  static final ParquetConfiguration CONFIGURATION =
      new HadoopParquetConfiguration(new Configuration(false));

  private ParquetSettings() {}

  static ParquetConfiguration withZstdLevel(int level) {
    Configuration settings = new Configuration(false);
    settings.setInt(ZstandardCodec.PARQUET_COMPRESS_ZSTD_LEVEL, level);
    return new HadoopParquetConfiguration(settings);
  }
}
