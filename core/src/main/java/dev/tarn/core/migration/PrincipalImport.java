package dev.tarn.core.migration;

import dev.tarn.api.ObjectKind;
import dev.tarn.api.access.PrincipalDefinition;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.migration.ImportReport.Outcome;
import dev.tarn.api.migration.ImportRequest;
import dev.tarn.core.definitions.Names;
import dev.tarn.core.objects.Caller;
import dev.tarn.core.objects.Edit;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Tree;
import dev.tarn.core.source.imports.ImportSource;
import dev.tarn.core.source.imports.SourcePrincipal;
import dev.tarn.core.source.imports.SourcePrincipal.Ref;
import dev.tarn.core.store.body.ImportBody;
import dev.tarn.core.store.body.PrincipalBody;
import dev.tarn.core.store.body.TokenBody;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Brings a source's users, groups and roles. One whose name Tarn knows already may be someone else,
 * and so is given nothing but denials.
 */
final class PrincipalImport {

  private final Destination destination;
  private final ImportSource source;
  private final ImportRequest request;
  private final Node metalake;
  private final Reporter reporter;
  private final Records records;
  private final Map<Ref, SourcePrincipal> listed = new LinkedHashMap<>();
  private final Map<Ref, Set<Ref>> members = new HashMap<>();
  private final Map<Ref, Optional<Counterpart>> settled = new HashMap<>();

  /** Who stands for a source's principal in Tarn, and whether an import made it. */
  private record Counterpart(UUID id, boolean imported) {}

  PrincipalImport(
      Destination destination,
      ImportSource source,
      ImportRequest request,
      Node metalake,
      Reporter reporter) {
    this.destination = destination;
    this.source = source;
    this.request = request;
    this.metalake = metalake;
    this.reporter = reporter;
    records = new Records(destination.workspace().tree(), Optional.of(metalake), source.server());
  }

  /** Those that the source no longer lists lose the groups and roles that it gave them. */
  synchronized void bring(List<SourcePrincipal> principals) {
    for (SourcePrincipal principal : principals) {
      listed.put(principal.ref(), principal);
      principal
          .joined()
          .forEach(
              joined ->
                  members
                      .computeIfAbsent(joined, key -> new LinkedHashSet<>())
                      .add(principal.ref()));
    }
    listed.keySet().forEach(this::settle);
    records.unseen().stream()
        .filter(record -> destination.present(record.object()).isPresent())
        .forEach(record -> settle(new Ref(record.of(), record.path().get(0))));
  }

  /** Who may be given what the source gives to a principal, if anyone. */
  synchronized Optional<UUID> resolve(Ref principal) {
    return settle(principal)
        .filter(
            found ->
                found.imported()
                    || !listed.containsKey(principal)
                    || listed.get(principal).active())
        .map(Counterpart::id);
  }

  /**
   * Who must be denied what the source denies to a principal. If it or any of its members did not
   * come along, the denial goes to each of them that is here.
   */
  synchronized List<UUID> boundByDenialTo(Ref principal) {
    List<Ref> all = withMembers(principal).distinct().toList();
    if (all.stream().allMatch(each -> settle(each).filter(Counterpart::imported).isPresent())) {
      return resolve(principal).stream().toList();
    }
    return all.stream()
        .flatMap(
            each ->
                resolve(each)
                    .or(
                        () ->
                            namesake(each)
                                .filter(node -> each.kind() != ObjectKind.ROLE)
                                .map(Node::id))
                    .stream())
        .toList();
  }

  private Stream<Ref> withMembers(Ref principal) {
    return Stream.concat(
        Stream.of(principal),
        members.getOrDefault(principal, Set.of()).stream()
            .filter(member -> mayJoin(member, principal))
            .flatMap(this::withMembers));
  }

  private static boolean mayJoin(Ref member, Ref joined) {
    return joined.kind() == ObjectKind.ROLE
        ? member.kind() != ObjectKind.ROLE
        : joined.kind() == ObjectKind.GROUP && member.kind() == ObjectKind.USER;
  }

  private Optional<Counterpart> settle(Ref ref) {
    Optional<Counterpart> known = settled.get(ref);
    if (known == null) {
      known = reporter.attempt(ref.kind(), ref.name(), () -> place(ref));
      settled.put(ref, known);
    }
    return known;
  }

  private Counterpart place(Ref ref) {
    Optional<ImportBody> earlier = records.see(ref.kind(), List.of(ref.name()));
    Optional<Node> node = earlier.flatMap(record -> destination.present(record.object()));
    // The administrator's word that two namesakes are one holds for later runs too.
    boolean matched = node.isPresent() && earlier.orElseThrow().written() == null;
    if (node.isEmpty()) {
      matched = isMatched(ref, earlier.isPresent());
      node = namesake(ref);
      if (matched && node.isEmpty() && !request.dryRun()) {
        // Its rules bind the tokens that bear the name.
        destination.users().create(metalake.name().child(ref.name()), PrincipalDefinition.EMPTY);
        node = namesake(ref);
      }
    }
    SourcePrincipal principal =
        listed.getOrDefault(
            ref,
            SourcePrincipal.of(
                ref, ref.kind() == ObjectKind.ROLE ? List.of() : source.everyonesRoles()));
    List<String> remarks = new ArrayList<>();
    List<UUID> joined = joined(principal, remarks);
    UUID id = node.map(Node::id).orElseGet(UUID::randomUUID);
    UUID offered = Records.digest(principal.active());
    ImportBody before =
        earlier
            .filter(record -> record.object().equals(id))
            .orElse(
                records.first(
                    ref.kind(), List.of(ref.name()), id, offered, matched ? null : offered));
    ImportBody after =
        before
            .withContent(offered, before.written())
            .withGiven(new ImportBody.Given(null, List.of(), List.of(), joined));
    if (!request.dryRun() && !earlier.equals(Optional.of(after))) {
      destination.workspace().edit(edit -> write(edit, principal, before, after));
    }
    boolean gone =
        node.isPresent() && !listed.containsKey(ref) && source.everyonesRoles().isEmpty();
    Outcome outcome =
        node.isEmpty()
            ? Outcome.CREATED
            : gone ? Outcome.GONE : before.equals(after) ? Outcome.UNCHANGED : Outcome.UPDATED;
    reporter.add(ref.kind(), ref.name(), outcome, remarks);
    return new Counterpart(id, !matched);
  }

  /**
   * Whether a principal without a counterpart is one that Tarn knows. If not, it can be created.
   */
  private boolean isMatched(Ref ref, boolean wasImported) {
    Names.checkNew(ref.kind(), ref.name());
    if (ref.kind() == ObjectKind.USER && Caller.isReserved(ref.name())) {
      throw new UnsupportedException("The name is Tarn's own.");
    }
    if (namesake(ref).isEmpty() && (wasImported || !isKnownElsewhere(ref))) {
      if (wasImported) {
        throw new UnsupportedException("It has been dropped in Tarn since it was imported.");
      }
      return false;
    }
    if (ref.kind() == ObjectKind.ROLE) {
      throw new UnsupportedException(
          "Tarn has another role of this name. Rename that one, and import again.");
    }
    if (!request.matchUsers()) {
      throw new UnsupportedException(
          "Tarn has a %s of this name already. If the two are the same, import with --match_users."
              .formatted(ref.kind().noun()));
    }
    return true;
  }

  /**
   * A name means one person across metalakes, and a token stands for the first user that has it.
   */
  private boolean isKnownElsewhere(Ref ref) {
    Tree tree = destination.workspace().tree();
    return ref.kind() == ObjectKind.USER
        && (!destination.workspace().store().referring(TokenBody.bearing(ref.name())).isEmpty()
            || tree.all(null, ObjectKind.METALAKE)
                .anyMatch(other -> tree.find(other, ObjectKind.USER, ref.name()).isPresent()));
  }

  private List<UUID> joined(SourcePrincipal principal, List<String> remarks) {
    List<UUID> joined = new ArrayList<>();
    for (Ref ref : principal.active() ? principal.joined() : List.<Ref>of()) {
      // Joining one of Tarn's own would give all that it has here.
      Optional<Counterpart> counterpart =
          mayJoin(principal.ref(), ref)
              ? settle(ref).filter(Counterpart::imported)
              : Optional.empty();
      counterpart.ifPresentOrElse(
          found -> joined.add(found.id()),
          () -> remarks.add("It is not put in the %s.".formatted(ref)));
    }
    return joined.stream().distinct().sorted().toList();
  }

  private ImportBody write(
      Edit edit, SourcePrincipal principal, ImportBody before, ImportBody after) {
    Ref ref = principal.ref();
    Optional<Node> node = edit.reread(after.object());
    if (node.isEmpty()) {
      edit.create(
          after.object(),
          metalake,
          ref.name(),
          new PrincipalBody(
              ref.kind(),
              null,
              principal.properties(),
              principal.active(),
              after.given().joined()));
    } else {
      PrincipalBody body = node.get().body(PrincipalBody.class);
      List<UUID> had = before.given().joined();
      List<UUID> has = after.given().joined();
      Set<UUID> joined = new LinkedHashSet<>(body.joined());
      had.stream().filter(id -> !has.contains(id)).forEach(joined::remove);
      has.stream().filter(id -> !had.contains(id)).forEach(joined::add);
      boolean follows = after.written() != null && !after.offered().equals(before.offered());
      edit.alter(
          node.get(),
          node.get().entry().name(),
          new PrincipalBody(
              ref.kind(),
              body.comment(),
              body.properties(),
              follows ? principal.active() : body.active(),
              List.copyOf(joined)));
    }
    return records.put(edit, metalake, after);
  }

  private Optional<Node> namesake(Ref ref) {
    return destination.workspace().tree().find(metalake, ref.kind(), ref.name());
  }
}
