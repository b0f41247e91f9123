package dev.tarn.core.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.Audit;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.PageRequest;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.maintenance.Statistics;
import dev.tarn.api.maintenance.TableSize;
import dev.tarn.api.storage.AccessMode;
import dev.tarn.core.access.Guard;
import dev.tarn.core.federation.Attachments;
import dev.tarn.core.format.Formats;
import dev.tarn.core.objects.AttachmentPoint;
import dev.tarn.core.objects.Edit;
import dev.tarn.core.objects.Tree;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.store.body.StatisticsBody;
import dev.tarn.core.store.body.TableBody;
import dev.tarn.json.Json;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A table's size, and its custom statistics. Those may quote its rows, so they are not logged. */
public record StatisticsRules(
    Workspace workspace, Guard guard, Attachments attachments, Formats formats)
    implements Statistics {
  private static final Logger LOG = LoggerFactory.getLogger(StatisticsRules.class);

  /** A table's statistics are one row of the store, which each change writes anew. */
  private static final int MAX_COUNT = 20_000;

  private static final int MAX_CHARACTERS = 4 << 20;
  private static final Comparator<Key> ORDER =
      Comparator.comparing(Key::partition, Comparator.nullsFirst(PageRequest.ORDER))
          .thenComparing(Key::name, PageRequest.ORDER);

  @Override
  public Optional<TableSize> size(Name table) {
    guard.requireFiles(ObjectKind.TABLE, table, AccessMode.READ);
    if (workspace.tree().isFederated(table)) {
      return Optional.empty();
    }
    TableBody body = workspace.tree().member(ObjectKind.TABLE, table).body(TableBody.class);
    try {
      return formats.table(body.variant()).size(body.state());
    } catch (IOException | RuntimeException e) {
      LOG.debug("The size of {} cannot be told", table, e);
      return Optional.empty();
    }
  }

  @Override
  public List<Custom> custom(Name table) {
    return stored(pointOf(table, AccessMode.READ), workspace.tree());
  }

  @Override
  public void update(Name table, List<Update> updates) {
    AttachmentPoint point = pointOf(table, AccessMode.READ_WRITE);
    updates.forEach(StatisticsRules::check);
    change(
        point,
        (edit, all) -> {
          String user = edit.caller().user();
          Audit now = new Audit(user, edit.now(), user, edit.now());
          for (Update update : updates) {
            Custom old = all.get(update.key());
            Audit first = old == null ? now : old.audit();
            Audit audit = new Audit(first.createdBy(), first.createdAt(), user, edit.now());
            all.put(update.key(), new Custom(update.key(), update.json(), audit));
          }
          long characters =
              all.values().stream().mapToLong(each -> (each.key() + each.json()).length()).sum();
          if (all.size() > MAX_COUNT || characters > MAX_CHARACTERS) {
            throw new InvalidArgumentException(
                "Table %s can have %s custom statistics, of %s MiB in all. Drop some first."
                    .formatted(table.display(), MAX_COUNT, MAX_CHARACTERS >> 20));
          }
        });
  }

  @Override
  public boolean drop(Name table, List<Key> keys) {
    return change(pointOf(table, AccessMode.READ_WRITE), (edit, all) -> keys.forEach(all::remove));
  }

  /** Returns whether anything has changed. */
  private boolean change(AttachmentPoint point, BiConsumer<Edit, Map<Key, Custom>> change) {
    return workspace.edit(
        edit -> {
          List<Custom> before = stored(point, edit.tree());
          Map<Key, Custom> all = new HashMap<>();
          before.forEach(each -> all.put(each.key(), each));
          change.accept(edit, all);
          List<Custom> after =
              all.values().stream().sorted(Comparator.comparing(Custom::key, ORDER)).toList();
          if (after.equals(before)) {
            return false;
          }
          edit.note(point, new StatisticsBody(point.kind(), point.path(), point.sourceId(), after));
          return true;
        });
  }

  private AttachmentPoint pointOf(Name table, AccessMode mode) {
    guard.requireFiles(ObjectKind.TABLE, table, mode);
    return attachments.pointOf(new ObjectRef(ObjectKind.TABLE, table));
  }

  private static List<Custom> stored(AttachmentPoint point, Tree tree) {
    return point
        .row(tree, ObjectKind.STATISTICS)
        .map(row -> row.body(StatisticsBody.class))
        .filter(point::holds)
        .map(StatisticsBody::custom)
        .orElse(List.of());
  }

  private static void check(Update update) {
    String name = update.key().name();
    if (!name.startsWith(CUSTOM_PREFIX)) {
      throw new InvalidArgumentException(
          "The name of a custom statistic starts with '%s', and '%s' does not."
              .formatted(CUSTOM_PREFIX, name));
    }
    if ("".equals(update.key().partition())) {
      throw new InvalidArgumentException("The name of a partition must not be empty.");
    }
    if (!isValue(Json.parse(update.json().getBytes(UTF_8), "The value of " + name))) {
      throw new InvalidArgumentException(
          "The value of %s must have no null in it, and no list of values of different kinds."
              .formatted(name));
    }
  }

  /** Gravitino's clients could not read any other back, nor then the rest of the list. */
  private static boolean isValue(JsonNode json) {
    boolean mixed =
        json.isArray()
            && json.valueStream()
                .anyMatch(
                    item ->
                        item.getNodeType() != json.get(0).getNodeType()
                            || item.isIntegralNumber() != json.get(0).isIntegralNumber());
    return !json.isNull()
        && !json.isMissingNode()
        && !mixed
        && json.valueStream().allMatch(StatisticsRules::isValue);
  }
}
