package dev.tarn.formats.delta;

import dev.tarn.api.error.StorageException;
import dev.tarn.api.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Which columns of a table are partitions, whose values the log holds, and which are in the data
 * files.
 *
 * @param partitionPositions in the order of the partitioning
 * @param dataPositions the other columns, in the order of the schema
 */
record Partitioning(List<Integer> partitionPositions, List<Integer> dataPositions) {
  static Partitioning of(List<Column> columns, List<String> partitionNames) {
    List<String> names = columns.stream().map(column -> Columns.fold(column.name())).toList();
    List<Integer> partitions = new ArrayList<>();
    for (String name : partitionNames) {
      int position = names.indexOf(Columns.fold(name));
      if (position < 0) {
        throw new StorageException("its log partitions by " + name + ", which is no column");
      }
      partitions.add(position);
    }
    return new Partitioning(
        List.copyOf(partitions),
        IntStream.range(0, columns.size()).filter(i -> !partitions.contains(i)).boxed().toList());
  }

  List<Column> partitions(List<Column> columns) {
    return partitionPositions.stream().map(columns::get).toList();
  }

  List<Column> data(List<Column> columns) {
    return dataPositions.stream().map(columns::get).toList();
  }
}
