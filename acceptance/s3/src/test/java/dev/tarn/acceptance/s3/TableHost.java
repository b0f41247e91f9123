package dev.tarn.acceptance.s3;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tarn.acceptance.Server;
import dev.tarn.api.Tarn;
import dev.tarn.api.table.TableBuilder;

/** Where a contract's tables are made. */
interface TableHost {
  Server server();

  Tarn tarn();

  /** Whether an engine can make a table of this kind on the store. */
  default boolean supports(TableKind kind) {
    return true;
  }

  default TestTable create(TableKind kind, TableBuilder definition) {
    assumeTrue(supports(kind));
    return kind.create(server(), tarn(), definition);
  }
}
