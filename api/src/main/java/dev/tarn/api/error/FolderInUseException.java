package dev.tarn.api.error;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Another process, or another part of this one, holds the data folder. */
public final class FolderInUseException extends UnavailableException {
  private static final long serialVersionUID = 1;

  private final @Nullable String serverUrl;

  public FolderInUseException(Path folder, @Nullable String serverUrl) {
    super(
        serverUrl == null
            ? "The data folder %s is in use by another process. Wait for it to end, or choose another folder."
                .formatted(folder)
            : "The data folder %s is in use by the server at %s. Use that server, stop it, or choose another folder."
                .formatted(folder, serverUrl));
    this.serverUrl = serverUrl;
  }

  /** The address of the server that holds the folder, if a server does. */
  public @Nullable String serverUrl() {
    return serverUrl;
  }
}
