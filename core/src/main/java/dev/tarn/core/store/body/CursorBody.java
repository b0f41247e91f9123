package dev.tarn.core.store.body;

/** The position in the change log up to which the scheduler has read. Reminders lie under it. */
public record CursorBody(long position) implements SchedulingBody {}
