package dev.tarn.core.source.imports;

import dev.tarn.api.access.Privilege;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who may do what with one object, in Tarn's terms. A source gives an owner or a privilege only
 * where it allows no more in Tarn than it did there.
 *
 * @param remarks a sentence for each that it therefore leaves out
 */
public record SourceRights(
    SourcePrincipal.@Nullable Ref owner, List<Granted> granted, List<String> remarks) {

  public static final SourceRights NONE = new SourceRights(null, List.of(), List.of());

  /** One privilege of one principal. */
  public record Granted(SourcePrincipal.Ref principal, Privilege privilege, boolean denied) {}

  /** The remark for a privilege that Tarn has only as part of a greater one, or not at all. */
  public static String noEqual(String privilege, SourcePrincipal.Ref principal) {
    return "%s for the %s is left out, since no privilege in Tarn allows just that."
        .formatted(privilege, principal);
  }
}
