package dev.tarn.engine.maintenance;

import dev.tarn.api.Tarn;
import dev.tarn.engine.duckdb.Limits;
import dev.tarn.engine.progress.Observer;

/**
 * What a task is given to work with.
 *
 * @param observer stops the task, if its progress throws
 */
public record Workplace(Tarn tarn, Limits limits, Observer observer) {}
