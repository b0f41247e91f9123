package dev.tarn.cli.sql;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.Tarn;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.TarnException;
import dev.tarn.cli.console.Console;
import dev.tarn.engine.duckdb.RowSet;
import dev.tarn.engine.sql.Completions;
import dev.tarn.engine.sql.text.QueryText;
import dev.tarn.engine.sql.text.Token;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.function.Consumer;
import org.jline.reader.Candidate;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;

/** Reads statements from a person, with history and completion, until they leave. */
public record Prompt(Console console, Tarn tarn, Statements statements, Consumer<RowSet> printer) {
  private static final String LEAVE = "(?i)\\s*(exit|quit|\\\\q|\\.exit|\\.quit)\\s*;?\\s*";

  public void run() {
    try (Terminal terminal = TerminalBuilder.builder().system(true).dumb(true).build()) {
      terminal.handle(Terminal.Signal.INT, signal -> statements.cancel());
      LineReader lines =
          LineReaderBuilder.builder()
              .terminal(terminal)
              .parser(new StatementParser())
              .completer((reader, line, candidates) -> candidates.addAll(complete(line)))
              .variable(LineReader.HISTORY_FILE, historyFile())
              .variable(LineReader.SECONDARY_PROMPT_PATTERN, "%P > ")
              .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
              .option(LineReader.Option.CASE_INSENSITIVE, true)
              .build();
      console.remark("End a statement with ; and leave with Ctrl-D. Tab completes names.");
      for (String typed = read(lines); !typed.matches(LEAVE); typed = read(lines)) {
        run(typed);
      }
    } catch (EndOfFileException left) {
      // Ctrl-D.
    } catch (IOException e) {
      throw new StorageException("Cannot start the prompt: " + e.getMessage() + ".", e);
    }
  }

  private String read(LineReader lines) {
    try {
      String schema = statements.schema().display().replaceAll("[\\p{Cntrl}%]", "?");
      return lines.readLine(schema + "> ");
    } catch (UserInterruptException e) {
      return "";
    }
  }

  private void run(String typed) {
    try {
      for (QueryText statement : QueryText.typed(typed).statements()) {
        try (RowSet result = statements.run(statement)) {
          printer.accept(result);
        }
      }
    } catch (TarnException e) {
      console.flush();
      console.complain(e.getMessage());
    } finally {
      // A cancelled statement may leave the thread interrupted.
      Thread.interrupted();
    }
  }

  private List<Candidate> complete(ParsedLine line) {
    return new Completions(tarn, statements.schema())
        .of(line.line(), line.word().substring(0, line.wordCursor())).stream()
            .map(word -> new Candidate(word, word, null, null, null, null, !word.endsWith(".")))
            .toList();
  }

  /** Statements may quote data, so the folder is its user's alone. */
  private Path historyFile() throws IOException {
    String home = requireNonNullElse(console.variable("HOME"), System.getProperty("user.home"));
    Path folder =
        console
            .resolve(requireNonNullElse(console.variable("XDG_STATE_HOME"), home + "/.local/state"))
            .resolve("tarn");
    Files.createDirectories(
        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    return folder.resolve("sql-history");
  }

  /** Asks for another line until a statement has ended. A name with its dots is one word. */
  private static final class StatementParser extends DefaultParser {
    StatementParser() {
      setQuoteChars(new char[0]);
      setEscapeChars(null);
    }

    @Override
    public ParsedLine parse(String line, int cursor, Parser.ParseContext context) {
      List<Token> tokens = QueryText.typed(line).tokens();
      if (context == Parser.ParseContext.ACCEPT_LINE
          && !tokens.isEmpty()
          && !tokens.get(tokens.size() - 1).is(";")
          && !line.matches(LEAVE)) {
        throw new EOFError(-1, -1, "The statement has not ended.");
      }
      return super.parse(line, cursor, context);
    }

    @Override
    public boolean isDelimiterChar(CharSequence line, int index) {
      char next = line.charAt(index);
      return !Character.isLetterOrDigit(next) && "_.\"".indexOf(next) < 0;
    }
  }
}
