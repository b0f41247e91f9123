package dev.tarn.engine.load;

import dev.tarn.api.type.Type;
import dev.tarn.engine.duckdb.Counter;
import dev.tarn.engine.duckdb.Declined;
import dev.tarn.engine.duckdb.DuckDb;

/**
 * What a query over CSV leaves to Java.
 *
 * @param padded counts the texts with a space at either end
 * @param quotedNulls counts the {@code ""} that are read as null
 * @param fitsFloat names the function that tells whether a FLOAT keeps every digit of a text
 * @param fitsDouble likewise
 */
record CsvFunctions(Counter padded, Counter quotedNulls, String fitsFloat, String fitsDouble) {
  static CsvFunctions in(DuckDb database) throws Declined {
    return new CsvFunctions(
        database.newCounter(),
        database.newCounter(),
        database.newTest(text -> TypeGuess.fits(text, Type.FLOAT)),
        database.newTest(text -> TypeGuess.fits(text, Type.DOUBLE)));
  }
}
