package dev.tarn.api;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.policy.PolicyContent;

/** A change to a policy. */
public sealed interface PolicyChange
    permits Change, PolicyChange.SetContent, PolicyChange.SetEnabled {
  /** Replaces the content with another of the same type. */
  record SetContent(PolicyContent content) implements PolicyChange {
    public SetContent {
      requireNonNull(content, "content");
    }
  }

  /** A policy that is disabled stays attached, and has no effect. */
  record SetEnabled(boolean enabled) implements PolicyChange {}
}
