package dev.tarn.acceptance.providers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.paimon.shade.org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.paimon.shade.org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.paimon.shade.org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.paimon.shade.org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.paimon.shade.org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.paimon.shade.org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.paimon.shade.org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.paimon.shade.org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.paimon.shade.org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.paimon.shade.org.apache.orc.OrcFile;
import org.apache.paimon.shade.org.apache.orc.TypeDescription;
import org.apache.paimon.shade.org.apache.orc.Writer;

/** An ORC file from ORC's own writer, with a row of values and a row of nulls. */
final class OrcSample {
  private OrcSample() {}

  static void write(Path file, Object... names) throws IOException {
    TypeDescription schema =
        TypeDescription.fromString(
            "struct<%s:int,%s:timestamp,%s:decimal(5,2),%s:array<struct<s:string>>>"
                .formatted(names));
    VectorizedRowBatch batch = schema.createRowBatch();
    batch.size = 2;
    ((LongColumnVector) batch.cols[0]).vector[0] = 7;
    ((TimestampColumnVector) batch.cols[1])
        .set(0, java.sql.Timestamp.valueOf("1960-01-01 00:00:01.123456789"));
    ((DecimalColumnVector) batch.cols[2]).set(0, HiveDecimal.create("1.5"));
    ListColumnVector tags = (ListColumnVector) batch.cols[3];
    tags.lengths[0] = 1;
    tags.childCount = 1;
    ((BytesColumnVector) ((StructColumnVector) tags.child).fields[0])
        .setRef(0, "é".getBytes(UTF_8), 0, 2);
    for (ColumnVector column : batch.cols) {
      column.noNulls = false;
      column.isNull[1] = true;
    }
    try (Writer writer =
        OrcFile.createWriter(
            new org.apache.hadoop.fs.Path(file.toUri()),
            OrcFile.writerOptions(new Configuration()).setSchema(schema))) {
      writer.addRowBatch(batch);
    }
  }
}
