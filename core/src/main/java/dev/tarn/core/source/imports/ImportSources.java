package dev.tarn.core.source.imports;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.migration.SourceKind;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Opens the sources of imports. */
public interface ImportSources {

  /** For an installation without providers. */
  ImportSources NONE =
      new ImportSources() {
        @Override
        public ImportSource at(
            String address, @Nullable SourceKind kind, Map<String, String> properties) {
          throw new UnsupportedException("This installation has no sources to import from.");
        }

        @Override
        public ImportSource of(String provider, Map<String, String> properties) {
          return at(provider, null, properties);
        }
      };

  /** The source at a URL or an absolute path. */
  ImportSource at(String address, @Nullable SourceKind kind, Map<String, String> properties);

  /** The source of a federated catalog. */
  ImportSource of(String provider, Map<String, String> properties);
}
