package dev.tarn.core;

import java.util.function.Function;

/**
 * What all native catalogs share, whoever calls.
 *
 * @param places gives the guard of a workspace's caller
 */
record Estate(
    Formats formats, Folders folders, NameLocks locks, Function<Workspace, PlaceGuard> places) {}
