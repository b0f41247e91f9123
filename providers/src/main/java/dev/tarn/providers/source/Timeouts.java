package dev.tarn.providers.source;

/** How long any source is waited for, unless its catalog's properties say otherwise. */
public final class Timeouts {
  public static final int CONNECT_SECONDS = 10;
  public static final int ANSWER_SECONDS = 60;

  private Timeouts() {}
}
