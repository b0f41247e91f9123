package dev.tarn.json.unity;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.storage.AssumedRole;
import dev.tarn.api.storage.CredentialInfo;
import dev.tarn.api.storage.LocationInfo;
import dev.tarn.json.Json;

/** Storage credentials and external locations as Unity Catalog shows them. */
public final class UnityStorage {
  private UnityStorage() {}

  /** Unity knows only the role. What else Tarn keeps is under {@code s3}. */
  public static ObjectNode credential(CredentialInfo credential) {
    ObjectNode json =
        named(credential).put("full_name", credential.name().last()).put("purpose", "STORAGE");
    ObjectNode s3 =
        json.putObject("s3")
            .put("endpoint", credential.endpoint().url())
            .put("region", credential.endpoint().region())
            .put("path_style", credential.endpoint().pathStyle())
            .put("identity", credential.identity().name());
    if (credential.kmsKey() != null) {
      s3.put("kms_key", credential.kmsKey());
    }
    AssumedRole role = credential.role();
    if (role == null) {
      return json.putNull("aws_iam_role");
    }
    json.putObject("aws_iam_role")
        .put("role_arn", role.arn())
        .put("external_id", credential.id().toString());
    s3.put("sts_endpoint", role.stsUrl()).put("lifetime_seconds", role.lifetimeSeconds());
    return json;
  }

  public static ObjectNode location(LocationInfo location) {
    return named(location)
        .put("url", location.url())
        .put("credential_name", location.credential())
        .put(
            "credential_id",
            location.credentialId() == null ? null : location.credentialId().toString());
  }

  private static ObjectNode named(ObjectInfo object) {
    return UnityJson.audit(
            Json.object().put("name", object.name().last()).put("comment", object.comment()),
            object.audit())
        .put("id", object.id().toString());
  }
}
