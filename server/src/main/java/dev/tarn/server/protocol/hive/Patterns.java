package dev.tarn.server.protocol.hive;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.table.PartitionFilter;
import dev.tarn.core.hive.HiveNames;
import dev.tarn.core.hive.HiveTable;
import dev.tarn.core.hive.LikePattern;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The metastore's patterns and filters. None becomes a regular expression, whose time has no bound.
 */
final class Patterns {
  private static final String PARAMETER = "hive_filter_field_params__";
  private static final int LONGEST = 4096;

  private Patterns() {}

  /** A test of names, by alternatives between bars. In each, * is any text and . any character. */
  static Predicate<String> names(@Nullable String pattern) {
    if (pattern == null || pattern.isEmpty()) {
      return name -> true;
    }
    List<String> alternatives =
        Stream.of(HiveNames.fold(bounded(pattern)).strip().split("\\|", -1))
            .map(
                each ->
                    each.replaceAll("[\\\\%_]", "\\\\$0")
                        .replaceAll("\\.?\\*", "%")
                        .replace('.', '_'))
            .toList();
    return name -> alternatives.stream().anyMatch(each -> LikePattern.matches(each, name));
  }

  /** A filter on partitions. Its LIKE takes .* and . beside SQL's wildcards. */
  static PartitionFilter partitions(String filter) {
    return withSqlWildcards(PartitionFilter.parse(filter));
  }

  /** A test of tables, by their parameters, owners, names, types and times of access. */
  static Predicate<HiveTable> tables(String filter) {
    PartitionFilter parsed = partitions(bounded(filter));
    return table -> passes(table, parsed);
  }

  private static String bounded(String text) {
    if (text.length() > LONGEST) {
      throw new InvalidArgumentException(
          "A pattern, or a filter on tables, may have at most %s characters.".formatted(LONGEST));
    }
    return text;
  }

  private static PartitionFilter withSqlWildcards(PartitionFilter filter) {
    if (filter instanceof PartitionFilter.And and) {
      return new PartitionFilter.And(and.parts().stream().map(Patterns::withSqlWildcards).toList());
    }
    if (filter instanceof PartitionFilter.Or or) {
      return new PartitionFilter.Or(or.parts().stream().map(Patterns::withSqlWildcards).toList());
    }
    if (filter instanceof PartitionFilter.Not not) {
      return new PartitionFilter.Not(withSqlWildcards(not.part()));
    }
    // Spark escapes nothing in the text that it puts here, so a backslash means itself.
    return filter instanceof PartitionFilter.Like like
        ? new PartitionFilter.Like(
            like.column(),
            like.pattern().replace("\\", "\\\\").replace(".*", "%").replace('.', '_'))
        : filter;
  }

  private static boolean passes(HiveTable table, PartitionFilter filter) {
    if (filter instanceof PartitionFilter.And and) {
      return and.parts().stream().allMatch(part -> passes(table, part));
    }
    if (filter instanceof PartitionFilter.Or or) {
      return or.parts().stream().anyMatch(part -> passes(table, part));
    }
    if (filter instanceof PartitionFilter.Like like) {
      return field(table, like.column())
          .filter(text -> LikePattern.matches(like.pattern(), text))
          .isPresent();
    }
    boolean wanted = !(filter instanceof PartitionFilter.Not);
    PartitionFilter test = filter instanceof PartitionFilter.Not not ? not.part() : filter;
    if (test instanceof PartitionFilter.Compare compare
        && compare.operator() == PartitionFilter.Operator.EQUAL) {
      return field(table, compare.column())
          .filter(text -> text.equals(compare.value()) == wanted)
          .isPresent();
    }
    throw new InvalidArgumentException("A filter on tables may have =, <>, LIKE, AND and OR.");
  }

  private static Optional<String> field(HiveTable table, String name) {
    if (name.startsWith(PARAMETER)) {
      return Optional.ofNullable(table.parameters().get(name.substring(PARAMETER.length())));
    }
    return Optional.ofNullable(
        switch (name) {
          case "hive_filter_field_owner__" -> table.origin().owner();
          case "hive_filter_field_last_access__" ->
              Integer.toString(table.origin().lastAccessTime());
          case "hive_filter_field_tableName__" -> table.name();
          case "hive_filter_field_tableType__" -> table.type();
          default ->
              throw new InvalidArgumentException(
                  "Tables cannot be filtered by '%s'. Use %sKEY or hive_filter_field_owner__."
                      .formatted(name, PARAMETER));
        });
  }
}
