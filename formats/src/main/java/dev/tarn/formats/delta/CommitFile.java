package dev.tarn.formats.delta;

import dev.tarn.storage.Location;

/** Where the commit of a version is: in the log's folder, or still staged. */
record CommitFile(long version, Location location) {}
