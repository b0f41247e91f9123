package dev.tarn.cli.command;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.fileset.FilesetDefinition;
import dev.tarn.api.fileset.FilesetInfo;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.output.Listing;
import dev.tarn.cli.output.Presentation;
import dev.tarn.cli.volume.VolumeFiles;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code volume} commands. A volume is a fileset, seen at its default location. */
@Command(name = "volume", description = "Manage volumes, and upload and download their files.")
public final class VolumeCommands {
  private final Console console;

  public VolumeCommands(Console console) {
    this.console = console;
  }

  @Command(description = "Create a volume.")
  void create(
      @Mixin Names.OfMember name,
      @Option(
              names = "--storage_location",
              paramLabel = "LOCATION",
              description = "The folder of an external volume. Without it, the volume is managed.")
          @Nullable String location,
      @Option(
              names = "--volume_type",
              paramLabel = "TYPE",
              description = "MANAGED or EXTERNAL. It follows from --storage_location.")
          @Nullable Ownership ownership,
      @Mixin Description description,
      @Mixin SharedFlags flags) {
    Name volume = name.in(flags.metalake());
    Ownership.check(ownership, location, "volume");
    String folder = Values.location(location, console);
    FilesetDefinition definition =
        new FilesetDefinition(
            folder == null,
            folder == null ? Map.of() : Map.of(FilesetDefinition.UNNAMED, folder),
            description.comment(),
            description.properties());
    flags.run(console, tarn -> print(tarn.filesets().create(volume, definition), flags));
  }

  @Command(description = "List the volumes of a schema.")
  void list(@Mixin Names.OfListedSchema schema, @Mixin Paging paging, @Mixin SharedFlags flags) {
    Name parent = schema.in(flags.metalake());
    flags.run(
        console,
        tarn -> {
          List<FilesetInfo> volumes =
              paging.fetch(page -> tarn.filesets().list(parent, page), console);
          flags.printer(console).printAll(Presentation.VOLUME, volumes);
        });
  }

  @Command(description = "Show a volume.")
  void get(@Mixin Names.OfMember name, @Mixin SharedFlags flags) {
    flags.run(console, tarn -> print(tarn.filesets().load(name.in(flags.metalake())), flags));
  }

  @Command(description = "Rename a volume, or replace its comment or properties.")
  void update(@Mixin Names.OfMember name, @Mixin Update update, @Mixin SharedFlags flags) {
    flags.run(
        console,
        tarn -> print(tarn.filesets().alter(name.in(flags.metalake()), update.changes()), flags));
  }

  @Command(aliases = "download", description = "List a folder, print a file, or download either.")
  void read(
      @Mixin Names.OfMember name,
      @Option(
              names = "--path",
              paramLabel = "PATH",
              defaultValue = "",
              description = "A file or a folder in the volume. Default: all of it.")
          String path,
      @Option(
              names = "--to",
              paramLabel = "LOCAL",
              description = "The file or folder to download to. Files there are replaced.")
          @Nullable String to,
      @Mixin SharedFlags flags) {
    flags.run(
        console,
        tarn -> {
          VolumeFiles files = new VolumeFiles(tarn, name.in(flags.metalake()), console);
          if (to != null) {
            flags.printer(console).printCopied(files.download(path, to));
          } else if (files.isFile(path)) {
            files.print(path);
          } else {
            flags.printer(console).printListing(Listing.ofFiles(files.list(path)));
          }
        });
  }

  @Command(aliases = "upload", description = "Upload a file, or what a folder holds.")
  void write(
      @Mixin Names.OfMember name,
      @Option(
              names = "--from",
              paramLabel = "LOCAL",
              description = "A file or a folder. Default, or -: standard input.")
          @Nullable String given,
      @Mixin Samples samples,
      @Option(
              names = "--path",
              paramLabel = "PATH",
              defaultValue = "",
              description =
                  "Where it goes in the volume. If this ends in /, a file keeps its name.")
          String path,
      @Option(names = "--overwrite", description = "Replace files that are there.")
          boolean overwrite,
      @Mixin SharedFlags flags) {
    String from = samples.orInput(given, console);
    flags.run(
        console,
        tarn -> {
          VolumeFiles files = new VolumeFiles(tarn, name.in(flags.metalake()), console);
          flags
              .printer(console)
              .printCopied(
                  from == null ? files.writeSample(path) : files.upload(from, path, overwrite));
        });
  }

  @Command(description = "Delete a volume. The files of an external one stay.")
  void delete(@Mixin Names.OfMember name, @Mixin SharedFlags flags) {
    Name volume = name.in(flags.metalake());
    flags.drop(console, ObjectKind.FILESET, volume, tarn -> tarn.filesets().drop(volume));
  }

  private void print(FilesetInfo volume, SharedFlags flags) {
    flags.printer(console).print(Presentation.VOLUME, volume);
  }
}
