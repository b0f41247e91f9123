package dev.tarn.server.protocol.ui;

import dev.tarn.api.DropMode;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.fileset.FilesetInfo;
import dev.tarn.api.function.FunctionInfo;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.view.ViewInfo;
import dev.tarn.server.http.Reply;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Says what a drop takes with it, and then drops. */
final class DropForm {
  private static final int COUNTED = 1000;
  private static final int NAMED = 8;

  private DropForm() {}

  static Reply serve(UiRequest request, boolean posted) {
    Tarn tarn = request.tarn();
    ObjectRef object = request.object();
    if (object.kind() == ObjectKind.METALAKE) {
      throw new UnsupportedException("Drop a metalake with the command line.");
    }
    ObjectInfo info = Kinds.load(tarn, object);
    boolean federated = tarn.catalogs().load(object.name().prefix(2)).federated();
    boolean forGood = federated && object.kind() != ObjectKind.CATALOG;
    Form form =
        new Form(Link.address(object) + "/drop")
            .cancelTo(object)
            .button("Drop " + object.kind().noun(), "", Link.Style.DANGER);
    List<Block> blocks = new ArrayList<>();
    if (forGood) {
      form.add(Field.text("confirm", "Type its name to confirm").required());
      blocks.add(
          new Block.Problem(
              "This drops the %s in its source, with what it holds. Tarn cannot restore it."
                  .formatted(object)));
    } else {
      blocks.add(
          new Block.Note(
              "The %s goes. You can restore it from Dropped objects until it is purged. %s"
                  .formatted(
                      object,
                      federated
                          ? "Only the registration goes: the source is not touched."
                          : files(info))));
    }
    if (forGood || !federated) {
      blocks.addAll(ObjectPage.orProblem(() -> contents(tarn, object)));
    }
    blocks.add(form);
    return request.form(
        posted,
        Screen.at(object, "Drop " + object.name().last() + "?", blocks),
        form,
        () -> {
          if (forGood && !form.text("confirm").equals(object.name().last().strip())) {
            form.reject("confirm", "Type " + object.name().last() + " to drop it.");
            throw new InvalidArgumentException("The drop was not confirmed.");
          }
          switch (object.kind()) {
            case CATALOG -> tarn.catalogs().drop(object.name(), DropMode.FORCE);
            case SCHEMA -> tarn.schemas().drop(object.name(), true);
            case METALAKE,
                TABLE,
                VIEW,
                TOPIC,
                PARTITION,
                COLUMN,
                FILESET,
                FUNCTION,
                MODEL,
                MODEL_VERSION,
                CREDENTIAL,
                EXTERNAL_LOCATION,
                TAG,
                POLICY,
                TAGGING,
                BINDING,
                STATISTICS,
                JOB,
                USER,
                GROUP,
                ROLE,
                TOKEN,
                GRANT,
                STORE ->
                Kinds.members(tarn, object.kind()).drop(object.name());
          }
          return Html.redirect(
              forGood ? Link.address(Kinds.container(object.name().parent())) : "/ui/dropped");
        });
  }

  private static String files(ObjectInfo info) {
    if (info instanceof TableInfo table) {
      if (table.managed() && table.format().equals("iceberg")) {
        return "It is kept, with its files, until 'tarn purge' deletes both.";
      }
      return table.managed()
          ? "The purge deletes its files, unless another store holds them or its properties forbid that."
          : "Its files stay where they are.";
    }
    if (info instanceof FilesetInfo fileset) {
      return fileset.managed()
          ? "The purge deletes its files, unless another store holds them."
          : "Its files stay where they are.";
    }
    return info instanceof ViewInfo || info instanceof FunctionInfo
        ? ""
        : "The purge deletes the files that Tarn manages for it; external files stay.";
  }

  private static List<Block> contents(Tarn tarn, ObjectRef object) {
    Map<String, String> held = new LinkedHashMap<>();
    for (ObjectKind kind : Kinds.within(object.kind())) {
      Page<ObjectRef> page = Kinds.list(tarn, object.name(), kind, new PageRequest(null, COUNTED));
      int count = page.items().size();
      if (count > 0) {
        held.put(
            (page.next() == null ? "" : "Over ")
                + count
                + " "
                + kind.noun()
                + (count == 1 ? "" : "s")
                + (kind == ObjectKind.SCHEMA ? ", with all inside" : ""),
            page.items().stream()
                .limit(NAMED)
                .map(each -> each.name().last())
                .collect(Collectors.joining(", ", "", count > NAMED ? ", …" : "")));
      }
    }
    return held.isEmpty()
        ? List.of()
        : List.of(new Block.Heading("These go with it"), new Block.Facts(held));
  }
}
