package dev.tarn.api;

import static java.util.Objects.requireNonNull;

/** A change to an external location. */
public sealed interface LocationChange
    permits Change, LocationChange.SetUrl, LocationChange.SetCredential {
  /** Moves the location. All that lies in it must lie in the new one too. */
  record SetUrl(String url) implements LocationChange {
    public SetUrl {
      requireNonNull(url, "url");
    }
  }

  /** Uses another credential of the same metalake. */
  record SetCredential(String credential) implements LocationChange {
    public SetCredential {
      requireNonNull(credential, "credential");
    }
  }
}
