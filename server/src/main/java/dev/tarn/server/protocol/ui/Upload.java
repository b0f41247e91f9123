package dev.tarn.server.protocol.ui;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.core.Session;
import dev.tarn.engine.Bulk;
import dev.tarn.engine.Loader;
import dev.tarn.engine.ddl.ColumnParser;
import dev.tarn.engine.input.InputFiles;
import dev.tarn.engine.input.InputOptions;
import dev.tarn.engine.load.FittedColumns;
import dev.tarn.engine.load.Inference;
import dev.tarn.engine.load.InputRows;
import dev.tarn.engine.progress.Progress;
import dev.tarn.server.http.Reply;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a table from a file. The browser sends the file once to show its columns and again to
 * create the table, so the server keeps nothing in between.
 */
final class Upload {
  private static final List<String> FORMATS = List.of("delta", "iceberg", "paimon");
  private static final int SAMPLE_ROWS = 10;

  /** The most that a gzipped file may unpack to, since every value is read. */
  private static final long UNPACKED_BYTES = 256L << 20;

  private Upload() {}

  static Reply form(UiRequest request) {
    ObjectRef schema = request.object(ObjectKind.SCHEMA, "schema");
    Kinds.load(request.tarn(), schema);
    return request.show(Screen.at(schema, "Make a table from a file", List.of(form(schema))));
  }

  static Reply receive(UiRequest request) {
    Session tarn = request.tarn();
    ObjectRef schema = request.object(ObjectKind.SCHEMA, "schema");
    // Reading a file is work, so only those who could make the table get that far.
    tarn.requireCreate(ObjectKind.TABLE, schema.name().child("upload"));
    Multipart sent = Multipart.of(request.call());
    Form form = form(schema);
    form.fill(sent.fields());
    try {
      InputOptions options = form.parse("options", InputOptions::parse).withSharedMemory();
      setIfGiven(form, "encoding", options);
      setIfGiven(form, "sheet", options);
      form.parse("file", unused -> check(sent));
      try (InputFiles source =
          InputFiles.of(sent.fileName(), new ByteArrayInputStream(sent.content()), options)) {
        String format = form.parse("format", Upload::format);
        Inference inference =
            form.optional("columns") == null
                ? form.parse("file", unused -> new Inference(source, Progress.NONE))
                : null;
        List<Column> columns =
            inference == null
                ? form.parse("columns", ColumnParser::parse)
                : form.parse("file", unused -> fitted(inference, format));
        List<Block> sample = form.parse("file", unused -> sample(source, columns, inference));
        if (!form.text("step").equals("create")) {
          return Html.blocks(200, sample);
        }
        Name name = schema.name().child(form.newName());
        create(
            tarn,
            name,
            TableDefinition.of(format, columns).withComment(form.optional("comment")),
            source);
        return Reply.empty(200)
            .withHeader(
                "HX-Redirect", Link.address(new ObjectRef(ObjectKind.TABLE, name)) + "?tab=rows");
      }
    } catch (TarnException e) {
      form.reject(e);
      return Html.fragment(Html.status(e), "refusal.jte", form);
    }
  }

  /** Sets the option that a field is named after. */
  private static void setIfGiven(Form form, String field, InputOptions options) {
    if (form.optional(field) != null) {
      form.parse(
          field,
          text -> {
            options.set(field, text);
            return options;
          });
    }
  }

  private static Form form(ObjectRef schema) {
    return new Form(Link.address(schema) + "/upload")
        .cancelTo(schema)
        .add(
            Field.of(Field.Control.FILE, "file", "File")
                .required()
                .hint(
                    "CSV, TSV, JSON, Parquet, Arrow or Excel (.xlsx), up to 16 MiB. Text may be gzipped."))
        .add(Field.text("name", "Name"))
        .add(Field.select("format", "Table format", FORMATS))
        .add(Field.text("comment", "Comment"))
        .add(
            Field.text("columns", "Columns")
                .hint("Empty to infer them, or such as: id INT, price DECIMAL(10,2)"))
        .add(
            Field.text("encoding", "Encoding")
                .hint("Empty for UTF-8, or such as windows-1252, windows-1250 or Shift_JIS"))
        .add(Field.text("sheet", "Sheet").hint("Its name or number, if a workbook has several"))
        .add(
            Field.text("options", "Reading options")
                .hint("The command line's flags, such as: --delimiter ';' --null NA"))
        .button("Show columns", "show", Link.Style.PLAIN)
        .button("Create table", "create", Link.Style.PRIMARY);
  }

  private static Multipart check(Multipart sent) {
    if (sent.content().length == 0) {
      throw new InvalidArgumentException("Choose a file that is not empty.");
    }
    try (InputStream unpacked = new GZIPInputStream(new ByteArrayInputStream(sent.content()))) {
      if (unpacked.skip(UNPACKED_BYTES) == UNPACKED_BYTES) {
        throw new InvalidArgumentException(
            "The file unpacks to over %s MiB. Load it with 'tarn table create'."
                .formatted(UNPACKED_BYTES >> 20));
      }
      return sent;
    } catch (IOException e) {
      // It is not gzipped, or it is damaged, which reading it will say.
      return sent;
    }
  }

  private static String format(String text) {
    if (!FORMATS.contains(text)) {
      throw new InvalidArgumentException(
          "The format must be one of " + String.join(", ", FORMATS) + ".");
    }
    return text;
  }

  private static List<Column> fitted(Inference inference, String format) {
    return new FittedColumns(TableDefinition.of(format, inference.columns())).columns();
  }

  /** Reads every row, so that a bad one is found before there is a table. */
  private static List<Block> sample(
      InputFiles source, List<Column> columns, @Nullable Inference inference) {
    List<Block> blocks = new ArrayList<>();
    blocks.add(new Block.Heading(inference == null ? "Columns" : "Inferred columns"));
    blocks.add(
        new Block.Facts(
            columns.stream()
                .collect(
                    Collectors.toMap(
                        Column::name,
                        column -> column.type().toString(),
                        (first, second) -> first,
                        LinkedHashMap::new))));
    try (InputRows rows = new InputRows(source, columns, Progress.NONE)) {
      blocks.addAll(Preview.first(rows, SAMPLE_ROWS));
      rows.forEachRemaining(row -> {});
      // Inference's first remark only lists the columns.
      Stream.concat(
              inference == null ? Stream.empty() : inference.remarks().stream().skip(1),
              rows.remarks().stream())
          .forEach(remark -> blocks.add(new Block.Note(remark)));
    } catch (StorageException e) {
      throw new InvalidArgumentException(e.getMessage(), e);
    }
    return blocks;
  }

  private static void create(Tarn tarn, Name name, TableDefinition definition, InputFiles source) {
    if (tarn.catalogs().load(name.prefix(2)).federated()) {
      throw new UnsupportedException(
          "A file can be uploaded only into one of Tarn's own catalogs.");
    }
    new Loader(tarn, Bulk.NEVER, remark -> {}).create(name, definition, source);
  }
}
