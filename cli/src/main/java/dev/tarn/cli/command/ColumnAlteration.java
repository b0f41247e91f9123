package dev.tarn.cli.command;

import dev.tarn.api.ColumnChange;
import dev.tarn.engine.ddl.ChangeParser;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine.Option;

/** The flags of {@code table alter} that change columns. Each may be repeated. */
final class ColumnAlteration {
  private final List<Supplier<List<ColumnChange>>> steps = new ArrayList<>();

  @Option(
      names = "--add_column",
      paramLabel = "COLUMN",
      parameterConsumer = Repeatable.class,
      description = "Such as \"note STRING\", or \"address.zip STRING AFTER city\".")
  void add(String text) {
    steps.add(() -> Values.parse("--add_column", text, ChangeParser::additions));
  }

  @Option(
      names = "--rename_column",
      paramLabel = "PATH=NAME",
      parameterConsumer = Repeatable.class,
      description = "Rename a column, and keep its values.")
  void rename(String text) {
    steps.add(() -> Values.parse("--rename_column", text, ChangeParser::renamings));
  }

  @Option(
      names = "--drop_column",
      paramLabel = "PATH",
      parameterConsumer = Repeatable.class,
      description = "Remove a column.")
  void drop(String text) {
    steps.add(() -> Values.parse("--drop_column", text, ChangeParser::drops));
  }

  @Option(
      names = "--retype_column",
      paramLabel = "COLUMN",
      parameterConsumer = Repeatable.class,
      description = "Widen a type, as in \"id LONG\".")
  void retype(String text) {
    steps.add(() -> Values.parse("--retype_column", text, ChangeParser::retypings));
  }

  @Option(
      names = "--move_column",
      paramLabel = "PLACE",
      parameterConsumer = Repeatable.class,
      description = "\"PATH FIRST\", \"PATH LAST\", \"PATH BEFORE NAME\" or \"PATH AFTER NAME\".")
  void move(String text) {
    steps.add(() -> Values.parse("--move_column", text, ChangeParser::moves));
  }

  @Option(
      names = "--comment_column",
      paramLabel = "PATH=TEXT",
      parameterConsumer = Repeatable.class,
      description = "Replace a column's comment. An empty text removes it.")
  void comment(String text) {
    steps.add(() -> Values.parse("--comment_column", text, ChangeParser::comment));
  }

  @Option(
      names = "--set_not_null",
      paramLabel = "PATH",
      parameterConsumer = Repeatable.class,
      description = "Forbid nulls in a column.")
  void setNotNull(String text) {
    steps.add(
        () ->
            Values.parse("--set_not_null", text, paths -> ChangeParser.nullability(paths, false)));
  }

  @Option(
      names = "--drop_not_null",
      paramLabel = "PATH",
      parameterConsumer = Repeatable.class,
      description = "Allow nulls in a column.")
  void dropNotNull(String text) {
    steps.add(
        () ->
            Values.parse("--drop_not_null", text, paths -> ChangeParser.nullability(paths, true)));
  }

  /** In the order in which they were given. */
  List<ColumnChange> changes() {
    return steps.stream().flatMap(step -> step.get().stream()).toList();
  }
}
