package dev.tarn.providers.postgresql;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.providers.jdbc.Database;
import java.util.List;

/** What PostgreSQL would drop or change outside a schema, if it dropped that with CASCADE. */
final class Dependents {
  /**
   * The schema's own are its members and their parts, such as triggers and defaults, which have no
   * schema. Outside are whatever else depends on those, an extension that one of them belongs to,
   * and a table whose rows some of them hold as its partitions or children.
   */
  private static final String OUTSIDE =
      """
      WITH RECURSIVE home AS (
        SELECT oid, quote_ident(nspname) AS name FROM pg_catalog.pg_namespace WHERE nspname = ?::text
      ), own(classid, objid) AS (
        SELECT 'pg_catalog.pg_namespace'::regclass::oid, oid FROM home
        UNION
        SELECT d.classid, d.objid
        FROM own JOIN pg_catalog.pg_depend d ON (d.refclassid, d.refobjid) = (own.classid, own.objid)
        WHERE d.refclassid = 'pg_catalog.pg_namespace'::regclass
          OR (d.deptype <> 'n' AND coalesce(
            (pg_identify_object(d.classid, d.objid, 0)).schema IN ((SELECT name FROM home), 'pg_toast'),
            true))
      ), reached(classid, objid, objsubid) AS (
        SELECT d.classid, d.objid, d.objsubid
        FROM own JOIN pg_catalog.pg_depend d ON (d.refclassid, d.refobjid) = (own.classid, own.objid)
        UNION
        SELECT d.refclassid, d.refobjid, 0
        FROM own JOIN pg_catalog.pg_depend d USING (classid, objid) WHERE d.deptype = 'e'
        UNION
        SELECT own.classid, i.inhparent, 0
        FROM own JOIN pg_catalog.pg_inherits i ON i.inhrelid = own.objid
          JOIN pg_catalog.pg_class c ON c.oid = i.inhparent AND c.relkind NOT IN ('i', 'I')
        WHERE own.classid = 'pg_catalog.pg_class'::regclass
      )
      SELECT DISTINCT found.type || ' ' || found.identity
      FROM reached
        LEFT JOIN pg_catalog.pg_rewrite view ON view.oid = reached.objid AND view.rulename = '_RETURN'
          AND reached.classid = 'pg_catalog.pg_rewrite'::regclass,
        pg_identify_object(
          CASE WHEN view.oid IS NULL THEN classid ELSE 'pg_catalog.pg_class'::regclass::oid END,
          coalesce(view.ev_class, objid),
          objsubid) found
      WHERE (classid, objid) NOT IN (SELECT * FROM own)
      ORDER BY 1
      """;

  private Dependents() {}

  /** Each as its kind and its whole name. */
  static List<String> outside(Database database, Name schema) {
    return database.query(
        ObjectKind.SCHEMA, schema, OUTSIDE, List.of(schema.last()), row -> row.getString(1));
  }
}
