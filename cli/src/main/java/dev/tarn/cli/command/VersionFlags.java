package dev.tarn.cli.command;

import dev.tarn.api.rows.AsOf;
import dev.tarn.cli.console.UsageException;
import dev.tarn.engine.value.PastTime;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;

/** The flags that name one of a table's versions. */
final class VersionFlags {
  @Option(
      names = "--version",
      paramLabel = "N|TAG",
      converter = NumberOrTag.class,
      description = "A version of 'table history', or the name of a tag or a branch.")
  private @Nullable AsOf version;

  @Option(
      names = "--as_of",
      paramLabel = "TIME",
      description =
          "The version that was current at a time, such as '2030-03-02 14:30' (in UTC) or '2 hours ago'.")
  private @Nullable String time;

  /** Null if neither flag is given. */
  @Nullable AsOf asOf() {
    if (time == null) {
      return version;
    }
    if (version != null) {
      throw new UsageException("Give --version or --as_of, not both.");
    }
    Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    return AsOf.time(Values.parse("--as_of", time, text -> PastTime.parse(text, now)));
  }

  static final class NumberOrTag implements ITypeConverter<AsOf> {
    @Override
    public AsOf convert(String text) {
      return text.matches("-?\\d*")
          ? AsOf.version(new Values.Count().convert(text))
          : AsOf.tag(text);
    }
  }
}
