package dev.tarn.formats.s3;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.storage.AccessMode;
import dev.tarn.api.storage.S3Role;
import dev.tarn.core.storage.Location;
import dev.tarn.json.Json;
import java.util.List;
import java.util.regex.Pattern;

/** The IAM policy that narrows a role to some folders. */
final class SessionPolicy {
  /**
   * These would be wildcards or variables in a policy, and stores do not agree on how to escape
   * them.
   */
  private static final Pattern SPECIAL = Pattern.compile("[*?]|\\$\\{");

  private SessionPolicy() {}

  static String of(S3Role role, List<Location> folders, AccessMode mode) {
    ObjectNode policy = Json.object().put("Version", "2012-10-17");
    ArrayNode statements = policy.putArray("Statement");
    folders.forEach(folder -> allowFolder(statements, role, folder, mode));
    return policy.toString();
  }

  private static void allowFolder(
      ArrayNode statements, S3Role role, Location folder, AccessMode mode) {
    if (SPECIAL.matcher(folder.toString()).find()) {
      throw new InvalidArgumentException(
          "Keys cannot be limited to %s, since it holds *, ? or ${. Choose a folder without them."
              .formatted(folder));
    }
    String partition = role.arn().split(":", -1)[1];
    String bucket =
        "arn:%s:s3:::%s"
            .formatted(partition.startsWith("aws") ? partition : "aws", folder.bucket());
    String below = folder.objectKey().isEmpty() ? "*" : folder.objectKey() + "/*";
    allow(statements, bucket, "s3:ListBucket")
        .putObject("Condition")
        .putObject("StringLike")
        .put("s3:prefix", below);
    allow(statements, bucket + "/" + below, "s3:GetObject");
    if (!folder.objectKey().isEmpty()) {
      // Clients ask whether the folder is a file before they look into it.
      allow(statements, bucket + "/" + folder.objectKey(), "s3:GetObject");
    }
    if (mode == AccessMode.READ_WRITE) {
      allow(
          statements,
          bucket + "/" + below,
          "s3:PutObject",
          "s3:DeleteObject",
          "s3:AbortMultipartUpload",
          "s3:ListMultipartUploadParts");
    }
  }

  private static ObjectNode allow(ArrayNode statements, String resource, String... actions) {
    return statements
        .addObject()
        .put("Effect", "Allow")
        .<ObjectNode>set("Action", Json.strings(List.of(actions)))
        .set("Resource", Json.strings(List.of(resource)));
  }
}
