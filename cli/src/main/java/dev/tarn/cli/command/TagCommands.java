package dev.tarn.cli.command;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.tag.TagDefinition;
import dev.tarn.api.tag.TagInfo;
import dev.tarn.api.tag.Tags;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.console.UsageException;
import dev.tarn.cli.output.Listing;
import dev.tarn.cli.output.Presentation;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The {@code tag} commands. */
@Command(name = "tag", description = "Manage tags, and put them on objects.")
public final class TagCommands {
  private final Console console;

  public TagCommands(Console console) {
    this.console = console;
  }

  @Command(description = "Create a tag.")
  void create(@Mixin Names.OfTag name, @Mixin Description description, @Mixin SharedFlags flags) {
    Name tag = name.in(flags.metalake());
    TagDefinition definition = new TagDefinition(description.comment(), description.properties());
    flags.run(console, tarn -> print(tarn.tags().create(tag, definition), flags));
  }

  @Command(description = "List all tags, or those that an object has or inherits.")
  void list(@Mixin Tagged tagged, @Mixin Paging paging, @Mixin SharedFlags flags) {
    Optional<ObjectRef> object = tagged.find(flags.metalake());
    if (object.isPresent() && paging.isGiven()) {
      throw new UsageException("An object's tags are always listed whole, and not in pages.");
    }
    flags.run(
        console,
        tarn -> {
          if (object.isPresent()) {
            flags.printer(console).printListing(Listing.ofTags(tarn.tags().of(object.get())));
          } else {
            List<TagInfo> tags =
                paging.fetch(page -> tarn.tags().list(flags.metalake(), page), console);
            flags.printer(console).printAll(Presentation.TAG, tags);
          }
        });
  }

  @Command(description = "Show a tag.")
  void get(@Mixin Names.OfTag name, @Mixin SharedFlags flags) {
    flags.run(console, tarn -> print(tarn.tags().load(name.in(flags.metalake())), flags));
  }

  @Command(description = "Rename a tag, or replace its comment or properties.")
  void update(@Mixin Names.OfTag name, @Mixin Update update, @Mixin SharedFlags flags) {
    flags.run(
        console,
        tarn -> print(tarn.tags().alter(name.in(flags.metalake()), update.changes()), flags));
  }

  @Command(description = "Put a tag on an object. All that lies under the object inherits it.")
  void add(@Mixin Names.OfTag name, @Mixin Tagged tagged, @Mixin SharedFlags flags) {
    List<String> tags = List.of(name.in(flags.metalake()).last());
    ObjectRef object = tagged.in(flags.metalake());
    flags.run(console, tarn -> printTags(tarn.tags().apply(object, tags, List.of()), flags));
  }

  @Command(description = "Take a tag off an object.")
  void remove(@Mixin Names.OfTag name, @Mixin Tagged tagged, @Mixin SharedFlags flags) {
    Name tag = name.in(flags.metalake());
    ObjectRef object = tagged.in(flags.metalake());
    flags.run(
        console,
        tarn -> {
          // Removing an unknown tag does nothing, which would let a mistyped name pass for success.
          tarn.tags().load(tag);
          printTags(tarn.tags().apply(object, List.of(), List.of(tag.last())), flags);
        });
  }

  private void printTags(List<Tags.Applied> tags, SharedFlags flags) {
    flags.printer(console).printListing(Listing.ofTags(tags));
  }

  @Command(description = "List the objects that carry a tag themselves.")
  void objects(@Mixin Names.OfTag name, @Mixin SharedFlags flags) {
    Name tag = name.in(flags.metalake());
    flags.run(
        console,
        tarn -> flags.printer(console).printListing(Listing.ofObjects(tarn.tags().objects(tag))));
  }

  @Command(description = "Delete a tag, and take it off every object.")
  void delete(@Mixin Names.OfTag name, @Mixin Confirmation confirmation, @Mixin SharedFlags flags) {
    Name tag = name.in(flags.metalake());
    flags.drop(
        console,
        ObjectKind.TAG,
        tag,
        tarn -> {
          if (!tarn.tags().objects(tag).isEmpty()) {
            confirmation.require(ObjectKind.TAG, tag, "take it off every object", console);
          }
          tarn.tags().drop(tag);
        });
  }

  private void print(TagInfo tag, SharedFlags flags) {
    flags.printer(console).print(Presentation.TAG, tag);
  }
}
