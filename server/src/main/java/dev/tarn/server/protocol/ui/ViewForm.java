package dev.tarn.server.protocol.ui;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.type.Column;
import dev.tarn.api.view.Query;
import dev.tarn.api.view.Representation;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.api.view.ViewInfo;
import dev.tarn.engine.ddl.ColumnParser;
import dev.tarn.server.http.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Creates views, and reads a view's query from a form. */
final class ViewForm {
  private static final String SQL_IN = "sql-";

  private ViewForm() {}

  static Reply create(UiRequest request, boolean posted) {
    ObjectRef schema = request.object(ObjectKind.SCHEMA, "schema");
    Kinds.load(request.tarn(), schema);
    Form form =
        new Form(Link.address(schema) + "/new-view")
            .cancelTo(schema)
            .add(Field.objectName(""))
            .add(
                Field.of(Field.Control.LINES, "sql", "SQL")
                    .required()
                    .hint("Tarn keeps it as text, and engines run it."))
            .add(
                Field.text("dialect", "Dialect")
                    .required()
                    .holding("spark")
                    .hint("Such as spark, trino or flink. Edit the view to add more."))
            .add(columns(""))
            .add(Field.comment(null))
            .add(Field.properties("Properties", Map.of()))
            .button("Create view");
    return request.form(
        posted,
        Screen.at(schema, "New view", List.of(form)),
        form,
        () -> {
          Name name = schema.name().child(form.newName());
          Query query = Query.of(form.parse("columns", ColumnParser::parse), List.of(added(form)));
          ViewInfo view =
              request
                  .tarn()
                  .views()
                  .create(
                      name, new ViewDefinition(query, form.optional("comment"), form.properties()));
          return Html.redirect(Link.address(new ObjectRef(ObjectKind.VIEW, view.name())));
        });
  }

  static void addQuery(Form form, Query query) {
    query
        .representations()
        .forEach(
            each ->
                form.add(
                    Field.of(
                            Field.Control.LINES,
                            SQL_IN + each.dialect(),
                            "SQL for " + each.dialect())
                        .holding(each.sql())
                        .hint("Empty it to remove the dialect.")));
    form.add(Field.text("dialect", "Another dialect"))
        .add(Field.of(Field.Control.LINES, "sql", "SQL for that dialect"))
        .add(columns(columnsText(query)));
  }

  /** The query that a form asks for. What was not touched stays exactly as it was. */
  static Query edited(Form form, Query old) {
    List<Representation> representations = new ArrayList<>();
    for (Field field : form.fields()) {
      String sql = form.optional(field.name());
      if (field.name().startsWith(SQL_IN) && sql != null) {
        String dialect = field.name().substring(SQL_IN.length());
        representations.add(
            old.in(dialect)
                .filter(each -> sql.equals(field.sentBack()))
                .orElseGet(() -> new Representation(dialect, sql)));
      }
    }
    if (form.optional("sql") != null || form.optional("dialect") != null) {
      representations.add(added(form));
    }
    List<Column> columns =
        form.text("columns").equals(columnsText(old))
            ? old.columns()
            : form.parse("columns", ColumnParser::parse).stream()
                .map(column -> withOldComment(column, old))
                .toList();
    return form.parse(
        "sql",
        unused ->
            new Query(
                columns,
                representations,
                old.defaultCatalog(),
                old.defaultSchema(),
                old.spelling()));
  }

  static String columnsText(Query query) {
    return query.columns().stream().map(Column::toString).collect(Collectors.joining(", "));
  }

  /** The field does not show comments, so it must not lose them. */
  private static Column withOldComment(Column column, Query old) {
    return old.columns().stream()
        .filter(each -> column.comment() == null && each.name().equals(column.name()))
        .findFirst()
        .map(each -> column.withComment(each.comment()))
        .orElse(column);
  }

  private static Representation added(Form form) {
    return form.parse(
        form.optional("dialect") == null ? "dialect" : "sql",
        unused -> new Representation(form.text("dialect"), form.text("sql")));
  }

  private static Field columns(String text) {
    return Field.text("columns", "Columns")
        .holding(text)
        .hint("What the query gives, such as: id BIGINT, price DECIMAL(10,2)");
  }
}
