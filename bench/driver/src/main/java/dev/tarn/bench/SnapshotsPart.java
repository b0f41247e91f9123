package dev.tarn.bench;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.UUID;
import java.util.stream.IntStream;

/** Loads of one Iceberg table with a long history, and commits to it by one writer. */
final class SnapshotsPart {
  private static final int SNAPSHOTS = 5000;
  private static final int PER_COMMIT = 250;

  private final Rig rig;
  private final Wrk wrk;

  SnapshotsPart(Rig rig, Wrk wrk) {
    this.rig = rig;
    this.wrk = wrk;
  }

  void run() throws IOException {
    try (Server tarn = rig.tarn(rig.newFolder());
        Server reference = rig.reference(rig.newFolder())) {
      fill(tarn, Workloads.iceberg());
      fill(reference, Workloads.reference());
      Rivals rivals = new Rivals(tarn, reference, 1);
      Report.againstReference(
          1, "Load, 5,000 snapshots", wrk.measure(4, rivals.doing(Workloads::load)));
      Report.againstReference(
          1, "Commit, 5,000 snapshots", wrk.measure(1, rivals.doing(Workloads::commit)));
    }
  }

  private static void fill(Server server, Workloads workloads) {
    workloads.fill(server, 1);
    for (int first = 1; first <= SNAPSHOTS; first += PER_COMMIT) {
      String updates =
          IntStream.range(first, first + PER_COMMIT)
              .mapToObj(SnapshotsPart::append)
              .collect(joining(","));
      server.send(
          Request.post(workloads.load().path(), "{'requirements':[],'updates':[" + updates + "]}")
              .on(0));
    }
  }

  /** The updates of one append. No server reads its manifest list, so there is none. */
  private static String append(int id) {
    return """
        {'action':'add-snapshot','snapshot':{'snapshot-id':%1$s,'sequence-number':%1$s,%2$s'timestamp-ms':%3$s,
          'schema-id':0,'manifest-list':'file:///srv/bench/metadata/snap-%1$s-1-%4$s.avro',
          'summary':{'operation':'append','added-data-files':'1','added-records':'1000',
            'added-files-size':'65536','total-data-files':'%1$s','total-records':'%1$s000'}}},
        {'action':'set-snapshot-ref','ref-name':'main','type':'branch','snapshot-id':%1$s}
        """
        .formatted(
            id,
            id == 1 ? "" : "'parent-snapshot-id':" + (id - 1) + ",",
            System.currentTimeMillis(),
            UUID.randomUUID());
  }
}
