package dev.tarn.core.format;

import dev.tarn.api.table.Partitions;
import dev.tarn.api.table.TableInfo;

/**
 * A table that is to get another format, over the files that it has.
 *
 * @param partitions its catalog's, if it is a Hive table
 * @param confined whether files outside its folder are refused, links followed
 */
public record Conversion(
    TableInfo table, Partitions partitions, String format, String user, boolean confined) {}
