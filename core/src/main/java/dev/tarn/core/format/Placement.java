package dev.tarn.core.format;

import dev.tarn.storage.Location;
import java.util.UUID;

/** An object's id, and the folder that Tarn keeps for it. */
public record Placement(UUID id, Location folder) {}
