package dev.tarn.storage.s3;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.storage.StoreRequest;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.signer.AwsS3V4Signer;
import software.amazon.awssdk.auth.signer.params.AwsS3V4SignerParams;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.SdkHttpFullRequest;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.regions.Region;

/** Signs a request that a client will send, and whose body Tarn does not see. */
record RemoteSigner(String region, KmsEncryption encryption) {
  /** These change on the way, or with each try, or are the signer's own to set. */
  private static final Pattern UNSIGNED_HEADER =
      Pattern.compile("(?i)(?!x-amz-|content-md5$).*|x-amz-(date|content-sha256)");

  /**
   * The body of a request to delete many objects was checked, so the signature covers it.
   *
   * @param uri the request's, from its {@link RequestFence}
   */
  // The SDK's newer signer insists on framing a chunked body itself.
  @SuppressWarnings("deprecation")
  StoreRequest sign(StoreRequest request, URI uri, AwsCredentials keys) {
    // The SDK signs every payload that goes over plain HTTP, and this one is not at hand.
    SdkHttpFullRequest.Builder covered =
        SdkHttpFullRequest.builder()
            .method(SdkHttpMethod.fromValue(request.method()))
            .uri(uri)
            .protocol("https")
            .port(uri.getPort() < 0 ? null : uri.getPort());
    request
        .headers()
        .forEach(
            (name, values) -> {
              if (!UNSIGNED_HEADER.matcher(name).matches()) {
                covered.putHeader(name, values);
              }
            });
    boolean deletes = covered.rawQueryParameters().containsKey("delete");
    if (deletes) {
      covered.contentStreamProvider(
          ContentStreamProvider.fromUtf8String(requireNonNull(request.body())));
    } else if (covered.firstMatchingHeader("x-amz-trailer").isPresent()) {
      // The body comes in chunks, with a checksum after them. A store that is not told so takes
      // the framing for part of the file.
      covered.putHeader("x-amz-content-sha256", "STREAMING-UNSIGNED-PAYLOAD-TRAILER");
    }
    SdkHttpFullRequest signed =
        AwsS3V4Signer.create()
            .sign(
                (SdkHttpFullRequest) encryption.applyTo(covered.build()),
                AwsS3V4SignerParams.builder()
                    .awsCredentials(keys)
                    .signingName("s3")
                    .signingRegion(Region.of(region))
                    .doubleUrlEncode(false)
                    .normalizePath(false)
                    .enableChunkedEncoding(false)
                    .enablePayloadSigning(deletes)
                    .build());
    Map<String, List<String>> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    headers.putAll(request.headers());
    headers.putAll(signed.headers());
    return new StoreRequest(request.method(), request.uri(), headers, null);
  }
}
