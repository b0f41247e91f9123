package dev.tarn.bench;

import dev.tarn.bench.Wrk.Pace;
import java.math.BigDecimal;
import java.math.MathContext;
import java.text.NumberFormat;
import java.util.List;
import java.util.Locale;

/** Prints a Markdown table, a row as each figure is measured. */
final class Report {
  private Report() {}

  static void header() {
    System.out.println("| Work | Tarn | Against | Ratio | Target | Met |");
    System.out.println("| --- | --: | --- | --: | --- | --- |");
  }

  /** What a figure is compared with. */
  record Baseline(String name, double value) {}

  static void atLeast(double times, String work, double value, String unit, Baseline baseline) {
    row(work, value, unit, baseline, "≥ " + number(times), value >= times * baseline.value());
  }

  /** Takes Tarn's pace, and then the reference's. */
  static void againstReference(double times, String work, List<Pace> paces) {
    Baseline reference = new Baseline("reference", paces.get(1).perSecond());
    atLeast(times, work, paces.get(0).perSecond(), "/s", reference);
  }

  static void atMost(double times, String work, double value, String unit, Baseline baseline) {
    row(work, value, unit, baseline, "≤ " + number(times), value <= times * baseline.value());
  }

  private static void row(
      String work, double value, String unit, Baseline baseline, String target, boolean met) {
    System.out.printf(
        "| %s | %s%s | %s, %s%s | %s | %s | %s |%n",
        work,
        number(value),
        unit,
        baseline.name(),
        number(baseline.value()),
        unit,
        number(value / baseline.value()),
        target,
        met ? "yes" : "**no**");
  }

  /** Three digits, which is more than two runs agree on. */
  private static String number(double value) {
    return NumberFormat.getInstance(Locale.US).format(new BigDecimal(value, new MathContext(3)));
  }
}
