package dev.tarn.core.access;

import dev.tarn.api.ObjectKind;
import dev.tarn.core.objects.Bearer;
import dev.tarn.core.objects.Caller;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.store.Subjects;
import dev.tarn.core.store.body.Author;
import dev.tarn.core.store.body.PrincipalBody;
import dev.tarn.core.store.body.TokenBody;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Makes callers for people who are not there, but whose rights a view or a job runs with. */
public record StandIns(Workspace workspace, Node metalake) {
  /** An author with the rights that the author has now, and those of some groups. */
  public Caller of(Author author, List<String> groups) {
    if (author.administrator()) {
      return Caller.administrator(author.user(), workspace.caller().protocol());
    }
    UUID id = author.id();
    Optional<Node> user =
        id == null || Subjects.isSubject(id)
            ? workspace.tree().find(metalake, ObjectKind.USER, author.user())
            : principal(id);
    return caller(
        user.map(node -> node.entry().name()).orElse(author.user()),
        user.map(Node::id).orElse(null),
        groups);
  }

  /** Whether an author was a user of the metalake, who has since been deleted or disabled. */
  public boolean hasLeft(Author author) {
    UUID id = author.id();
    return id != null && !Subjects.isSubject(id) && principal(id).isEmpty();
  }

  Optional<Node> principal(UUID id) {
    return workspace
        .store()
        .get(id)
        .map(workspace.tree()::nodeOf)
        .filter(node -> node.isPresent() && node.body(PrincipalBody.class).active());
  }

  /** As if signed in with a token for this metalake alone. */
  Caller caller(String user, @Nullable UUID id, List<String> groups) {
    Map<String, UUID> users = id == null ? Map.of() : Map.of(metalake.id().toString(), id);
    TokenBody token =
        new TokenBody(user, groups, false, null, Instant.EPOCH, true, null, users, null, false);
    return Caller.signedIn(new Bearer(null, token), workspace.caller().protocol());
  }
}
