package dev.tarn.cli.command;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.function.FunctionDefinition;
import dev.tarn.api.function.FunctionInfo;
import dev.tarn.api.function.Implementation;
import dev.tarn.api.function.Overload;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.output.Presentation;
import dev.tarn.engine.ddl.ColumnParser;
import dev.tarn.json.unity.UnityFunctions;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code function} commands. */
@Command(name = "function", description = "Create, list, get and delete functions.")
public final class FunctionCommands {
  private final Console console;

  public FunctionCommands(Console console) {
    this.console = console;
  }

  @Command(description = "Create a function. Tarn keeps it for engines, and does not run it.")
  void create(
      @Mixin Names.OfMember name,
      @Option(
              names = "--input_params",
              paramLabel = "PARAMETERS",
              defaultValue = "",
              description = "Such as \"a INT, b DECIMAL(10,2)\". Default: none.")
          String parameters,
      @Option(
              names = "--data_type",
              paramLabel = "TYPE",
              required = true,
              description = "The type of the result.")
          String result,
      @Option(names = "--def", paramLabel = "CODE", defaultValue = "", description = "Its body.")
          String code,
      @Option(
              names = "--language",
              paramLabel = "NAME",
              defaultValue = "python",
              description = "That of the body, such as sql. Default: python.")
          String language,
      @Mixin Description description,
      @Mixin SharedFlags flags) {
    Name function = name.in(flags.metalake());
    Type resultType = Values.parse("--data_type", result, ColumnParser::parseType);
    Overload overload =
        Overload.of(
            parameters.isBlank()
                ? List.of()
                : Values.parse("--input_params", parameters, ColumnParser::parse),
            List.of(Column.of(Overload.RESULT, resultType)),
            List.of(Implementation.of(UnityFunctions.ENGINE, language, code)));
    FunctionDefinition definition =
        new FunctionDefinition(
            FunctionDefinition.Kind.SCALAR,
            /* deterministic= */ true,
            List.of(overload),
            description.comment(),
            description.properties());
    flags.run(console, tarn -> print(tarn.functions().create(function, definition), flags));
  }

  @Command(description = "List the functions of a schema.")
  void list(@Mixin Names.OfListedSchema schema, @Mixin Paging paging, @Mixin SharedFlags flags) {
    Name parent = schema.in(flags.metalake());
    flags.run(
        console,
        tarn -> {
          List<FunctionInfo> functions =
              paging.fetch(page -> tarn.functions().list(parent, page), console);
          flags.printer(console).printAll(Presentation.FUNCTION, functions);
        });
  }

  @Command(description = "Show a function and its body.")
  void get(@Mixin Names.OfMember name, @Mixin SharedFlags flags) {
    flags.run(console, tarn -> print(tarn.functions().load(name.in(flags.metalake())), flags));
  }

  @Command(description = "Delete a function.")
  void delete(@Mixin Names.OfMember name, @Mixin SharedFlags flags) {
    Name function = name.in(flags.metalake());
    flags.drop(console, ObjectKind.FUNCTION, function, tarn -> tarn.functions().drop(function));
  }

  private void print(FunctionInfo function, SharedFlags flags) {
    flags.printer(console).print(Presentation.FUNCTION, function);
  }
}
