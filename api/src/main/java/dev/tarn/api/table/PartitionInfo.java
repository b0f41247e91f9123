package dev.tarn.api.table;

/**
 * A partition.
 *
 * @param name what its source calls it, such as {@code day=2030-01-02/region=eu}
 */
public record PartitionInfo(String name, PartitionDefinition definition) {}
