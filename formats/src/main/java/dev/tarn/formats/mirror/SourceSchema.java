package dev.tarn.formats.mirror;

import dev.tarn.api.type.Column;
import java.util.List;

/**
 * A source table's columns, and how its own readers find them in a data file.
 *
 * @param stored the same columns under the names that they have in files
 * @param byId whether they are found by their ids, and not by those names
 * @param partitionsInFiles whether every file holds the partition columns too
 * @param rewrite how a user has the table's files written anew, as an order
 */
public record SourceSchema(
    List<Column> columns,
    List<Column> stored,
    boolean byId,
    List<String> partitions,
    boolean partitionsInFiles,
    String rewrite) {}
