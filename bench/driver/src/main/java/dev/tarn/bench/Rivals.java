package dev.tarn.bench;

import dev.tarn.bench.Wrk.Work;
import java.util.List;
import java.util.function.Function;

/** Tarn and the reference, each with so many tables made through Iceberg's protocol. */
record Rivals(Server tarn, Server reference, int tables) {
  /** The same request to both, and to Tarn first. */
  List<Work> doing(Function<Workloads, Request> request) {
    return List.of(
        new Work(tarn, request.apply(Workloads.iceberg()), tables),
        new Work(reference, request.apply(Workloads.reference()), tables));
  }
}
