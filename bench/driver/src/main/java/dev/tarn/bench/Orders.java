package dev.tarn.bench;

import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.SplittableRandom;

/** A CSV file of orders, in seven columns. */
final class Orders {
  private static final List<String> PRODUCTS =
      List.of("Trail map", "\"Tent, two-person\"", "Water bottle", "Compass", "Wool socks");

  private Orders() {}

  /** What DuckDB reads such a file by. */
  static String read(Path file) {
    return "read_csv('%s', types = {price: 'DECIMAL(18,2)'})".formatted(file);
  }

  static Path write(Path folder, int rows) throws IOException {
    Path file = folder.resolve("orders.csv");
    SplittableRandom random = new SplittableRandom(rows);
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write("order_id,ordered_on,product,quantity,price,customer,shipped\n");
      for (int id = 0; id < rows; id++) {
        out.write(
            String.join(
                ",",
                Integer.toString(id),
                LocalDate.of(2030, 1, 1).plusDays(random.nextInt(365)).toString(),
                PRODUCTS.get(random.nextInt(PRODUCTS.size())),
                Integer.toString(random.nextInt(1, 20)),
                BigDecimal.valueOf(random.nextInt(100, 50_000), 2).toString(),
                "c" + random.nextInt(1_000_000),
                Boolean.toString(random.nextBoolean())));
        out.write('\n');
      }
    }
    return file;
  }
}
