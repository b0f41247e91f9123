package dev.tarn.formats.hive;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.formats.paimon.PaimonFileIO;
import dev.tarn.formats.table.Failures;
import dev.tarn.formats.values.RowSource;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.paimon.format.fs.HadoopReadOnlyFileSystem;
import org.apache.paimon.shade.org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.paimon.shade.org.apache.orc.OrcFile;
import org.apache.paimon.shade.org.apache.orc.Reader;
import org.apache.paimon.shade.org.apache.orc.RecordReader;
import org.apache.paimon.shade.org.apache.orc.TypeDescription;
import org.apache.paimon.shade.org.apache.orc.impl.ReaderImpl;
import org.apache.paimon.shade.org.apache.orc.impl.RecordReaderImpl;
import org.jspecify.annotations.Nullable;

/** The rows of an ORC file, by the reader that Paimon's library carries. */
final class OrcRows implements RowSource {
  private final Location file;
  private final RecordReader records;
  private final VectorizedRowBatch batch;
  private final List<Supplier<@Nullable Object>> fields = new ArrayList<>();
  private int row = -1;

  private OrcRows(
      Location file,
      Reader reader,
      List<Column> columns,
      List<Integer> positions,
      boolean byPosition)
      throws IOException {
    TypeDescription schema = reader.getSchema();
    List<String> names = schema.getFieldNames();
    if (names.contains("originalTransaction") && names.contains("row")) {
      throw new UnsupportedException(
          "its file %s belongs to a transactional (ACID) table".formatted(file.display()));
    }
    // Older versions of Hive wrote no names.
    boolean unnamed = byPosition || names.stream().allMatch(name -> name.matches("_col\\d+"));
    boolean[] included = new boolean[schema.getMaximumId() + 1];
    included[0] = true;
    this.file = file;
    this.batch = schema.createRowBatch();
    for (int position : positions) {
      Column column = columns.get(position);
      int index = unnamed ? position : OrcValues.indexOf(column.name(), names);
      if (index < 0 || index >= names.size()) {
        fields.add(() -> null);
      } else {
        TypeDescription stored = schema.getChildren().get(index);
        Arrays.fill(included, stored.getId(), stored.getMaximumId() + 1, true);
        OrcValues.Decoder decoder = OrcValues.decoder(column.quotedName(), column.type(), stored);
        fields.add(() -> decoder.read(batch.cols[index], row));
      }
    }
    // Paimon has changed its copy of ORC, where the reader's own options() and rows() fail.
    this.records =
        new RecordReaderImpl((ReaderImpl) reader, new Reader.Options().include(included), null);
  }

  static RowSource open(
      Storage storage,
      Location file,
      List<Column> columns,
      List<Integer> positions,
      boolean byPosition) {
    try (Reader reader =
        OrcFile.createReader(
            new org.apache.hadoop.fs.Path(file.toLiteral()),
            OrcFile.readerOptions(new Configuration(false))
                .filesystem(
                    new HadoopReadOnlyFileSystem(PaimonFileIO.within(storage, file.parent())))
                .useUTCTimestamp(true)
                .convertToProlepticGregorian(true))) {
      return new OrcRows(file, reader, columns, positions, byPosition);
    } catch (IOException | RuntimeException e) {
      throw Failures.unreadable("file " + file.display(), false, e);
    }
  }

  @Override
  public @Nullable Row read() {
    try {
      if (++row >= batch.size) {
        row = 0;
        if (!records.nextBatch(batch)) {
          return null;
        }
      }
      @Nullable Object[] values = new Object[fields.size()];
      Arrays.setAll(values, i -> fields.get(i).get());
      return Row.of(values);
    } catch (IOException | RuntimeException e) {
      throw Failures.unreadable("file " + file.display(), false, e);
    }
  }

  @Override
  public void close() throws IOException {
    records.close();
  }
}
