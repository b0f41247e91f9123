package dev.tarn.core.search;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.PageRequest;
import dev.tarn.api.activity.Hit;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.core.access.Guard;
import dev.tarn.core.access.ObjectRights;
import dev.tarn.core.objects.AttachmentPoint;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Tree;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.Store;
import dev.tarn.core.store.Words;
import dev.tarn.core.store.body.Body;
import dev.tarn.core.store.body.TaggingBody;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds native objects by their words. */
public final class Search {
  private static final int MAX_HITS = 1000;
  private static final int MAX_WORDS = 16;
  private static final int MAX_MATCHES = 5;
  private static final int BATCH = 200;

  /** How many objects one search looks at for some that the caller may see. */
  private static final int MAX_CANDIDATES = 20_000;

  private final Store store;
  private final Tree tree;
  private final Guard guard;
  private final Node metalake;
  private final List<String> words;

  public Search(Workspace workspace, Guard guard, String metalake, String text) {
    this.store = workspace.store();
    this.tree = workspace.tree();
    this.guard = guard;
    guard.requireSee(ObjectKind.METALAKE, Name.of(metalake));
    this.metalake = Tree.inUse(tree.metalake(metalake));
    this.words = Words.asked(text);
    if (words.isEmpty() || words.size() > MAX_WORDS) {
      throw new InvalidArgumentException(
          "A search needs 1 to " + MAX_WORDS + " words of letters or digits.");
    }
  }

  public List<Hit> find(int limit) {
    int size = Math.min(new PageRequest(null, limit).size(), MAX_HITS);
    Map<UUID, Hit> hits = new LinkedHashMap<>();
    for (boolean inName : List.of(true, false)) {
      candidates(words, inName)
          .filter(node -> !hits.containsKey(node.id()) && isShown(node))
          .limit(size - hits.size())
          .forEach(node -> hits.put(node.id(), hit(node)));
    }
    tagged()
        .filter(node -> !hits.containsKey(node.id()))
        .filter(this::hasEveryWord)
        .filter(this::isShown)
        .distinct()
        .limit(size - hits.size())
        .forEach(node -> hits.put(node.id(), hit(node)));
    return List.copyOf(hits.values());
  }

  private Stream<Node> candidates(List<String> wanted, boolean inName) {
    List<String> terms = wanted.stream().map(word -> Words.term(word, inName)).toList();
    return IntStream.range(0, MAX_CANDIDATES / BATCH)
        .mapToObj(batch -> store.matching(terms, batch * BATCH, BATCH))
        .takeWhile(ids -> !ids.isEmpty())
        .flatMap(List::stream)
        .flatMap(id -> store.get(id).stream())
        .filter(entry -> entry.state() == Entry.State.LIVE)
        .map(tree::nodeOf);
  }

  /**
   * The objects that carry a tag with one of the words in its name. A tag's name is not in their
   * terms, since it can change.
   */
  private Stream<Node> tagged() {
    return tree.all(metalake, ObjectKind.TAG)
        .filter(tag -> hasAnyWord(tag.entry().name()))
        .flatMap(tag -> store.referring(tag.id()).stream())
        .limit(MAX_CANDIDATES)
        .filter(row -> row.body() instanceof TaggingBody tagging && tagging.path().isEmpty())
        .flatMap(row -> store.get(row.parent()).stream())
        .map(tree::nodeOf);
  }

  private boolean isShown(Node node) {
    return node.isPresent()
        && node.upwards().anyMatch(above -> above.id().equals(metalake.id()))
        && node.upwards().skip(1).allMatch(Tree::isInUse)
        && (!guard.restricts() || guard.reach(node).filter(ObjectRights::visible).isPresent());
  }

  private boolean hasEveryWord(Node node) {
    List<String> own =
        Stream.concat(Stream.of(node.entry().name()), places(node).values().stream())
            .flatMap(Words::in)
            .toList();
    return words.stream().allMatch(word -> own.stream().anyMatch(each -> each.startsWith(word)));
  }

  private boolean hasAnyWord(String text) {
    return Words.in(text).anyMatch(each -> words.stream().anyMatch(each::startsWith));
  }

  private Hit hit(Node node) {
    return new Hit(
        node.ref(),
        node.entry().body().comment(),
        places(node).entrySet().stream()
            .filter(place -> hasAnyWord(place.getValue()))
            .map(Map.Entry::getKey)
            .limit(MAX_MATCHES)
            .toList());
  }

  /** The texts of an object besides its name, by where they are. */
  private Map<String, String> places(Node node) {
    Body body = node.entry().body();
    Map<String, String> places = new LinkedHashMap<>();
    AttachmentPoint.of(node)
        .row(tree, ObjectKind.TAGGING)
        .ifPresent(
            row ->
                row.body(TaggingBody.class)
                    .marks()
                    .forEach(
                        mark ->
                            store
                                .get(mark.tag())
                                .filter(tag -> tag.state() == Entry.State.LIVE)
                                .ifPresent(tag -> places.put("tag " + tag.name(), tag.name()))));
    Words.fields(body)
        .forEach(
            field ->
                places.put(
                    "column " + field.name(),
                    field.name() + " " + requireNonNullElse(field.comment(), "")));
    places.put("comment", requireNonNullElse(body.comment(), ""));
    return places;
  }
}
