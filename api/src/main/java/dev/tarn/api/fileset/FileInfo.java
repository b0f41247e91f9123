package dev.tarn.api.fileset;

import java.time.Instant;

/**
 * A file or a folder.
 *
 * @param name the last segment of its path
 * @param size in bytes; 0 for a folder
 */
public record FileInfo(String name, boolean folder, long size, Instant modifiedAt) {}
