package dev.tarn.api.view;

import java.time.Instant;

/** The query that a view had from some moment on. Numbers start at 1. */
public record ViewVersion(int number, Instant createdAt, Query query) {}
