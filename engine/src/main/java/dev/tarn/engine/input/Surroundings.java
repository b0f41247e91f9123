package dev.tarn.engine.input;

import java.io.InputStream;
import java.nio.file.Path;

/** Where a user's files are found, and how the user is told about them. */
public interface Surroundings {
  /** Standard input. */
  InputStream in();

  /** The absolute form of a path that the user gave. */
  Path resolve(String path);

  void remark(String text);
}
