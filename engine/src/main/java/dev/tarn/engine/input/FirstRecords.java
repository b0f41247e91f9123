package dev.tarn.engine.input;

import dev.tarn.api.type.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A pass that ends early. */
public final class FirstRecords implements Records {
  private final Records all;
  private long left;

  public FirstRecords(Records all, long count) {
    this.all = all;
    this.left = count;
  }

  @Override
  public @Nullable RawValue @Nullable [] next() {
    return left-- > 0 ? all.next() : null;
  }

  @Override
  public List<String> names() {
    return all.names();
  }

  @Override
  public List<Column> schema() {
    return all.schema();
  }

  @Override
  public long line() {
    return all.line();
  }

  @Override
  public String place() {
    return all.place();
  }

  @Override
  public char delimiter() {
    return all.delimiter();
  }

  @Override
  public List<String> remarks() {
    return all.remarks();
  }

  @Override
  public void close() {
    all.close();
  }
}
