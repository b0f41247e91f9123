package dev.tarn.core;

/** What all native catalogs share, whoever calls. */
record Estate(Formats formats, Folders folders, NameLocks locks) {}
