package dev.tarn.formats.mirror;

import dev.tarn.formats.table.Split;
import dev.tarn.formats.table.TableFile;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A data file of a source table.
 *
 * @param allRows how the source reads it, with the deleted rows too
 * @param obstacle why Iceberg's readers would get other values from it, as what follows "its file",
 *     if the source knows that without opening it
 */
public record SourceFile(TableFile file, Supplier<Split> allRows, @Nullable String obstacle) {}
