package dev.tarn.server.protocol.ui;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import dev.tarn.api.activity.Difference;
import java.util.ArrayList;
import java.util.List;

/** What changed, line by line. */
record Diff(List<Line> lines) implements Block {
  /** Comparing takes time by the square of the lines, so longer texts are shown whole. */
  private static final int MAX_COMPARED = 2000;

  /** A line, whose {@code change} is {@code added}, {@code removed} or {@code kept}. */
  record Line(String change, String text) {}

  static Diff between(String before, String after) {
    List<String> old = before.lines().toList();
    List<String> now = after.lines().toList();
    List<Line> lines = new ArrayList<>();
    if (old.size() + now.size() > MAX_COMPARED) {
      add(lines, "removed", old);
      add(lines, "added", now);
      return new Diff(lines);
    }
    int position = 0;
    for (AbstractDelta<String> delta : DiffUtils.diff(old, now).getDeltas()) {
      add(lines, "kept", old.subList(position, delta.getSource().getPosition()));
      add(lines, "removed", delta.getSource().getLines());
      add(lines, "added", delta.getTarget().getLines());
      position = delta.getSource().getPosition() + delta.getSource().size();
    }
    add(lines, "kept", old.subList(position, old.size()));
    return new Diff(lines);
  }

  static Diff of(List<Difference> differences) {
    List<Line> lines = new ArrayList<>();
    for (Difference difference : differences) {
      if (difference.before() != null) {
        lines.add(new Line("removed", difference.aspect() + " " + difference.before()));
      }
      if (difference.after() != null) {
        lines.add(new Line("added", difference.aspect() + " " + difference.after()));
      }
    }
    return new Diff(lines);
  }

  private static void add(List<Line> lines, String change, List<String> texts) {
    texts.forEach(text -> lines.add(new Line(change, text)));
  }
}
