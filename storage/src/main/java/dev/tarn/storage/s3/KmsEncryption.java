package dev.tarn.storage.s3;

import java.util.Locale;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;

/**
 * Names a credential's KMS key in each request that starts an object.
 *
 * @param key null to leave encryption to the bucket
 */
record KmsEncryption(@Nullable String key) implements ExecutionInterceptor {
  private static final String HEADER = "x-amz-server-side-encryption";

  @Override
  public SdkHttpRequest modifyHttpRequest(
      Context.ModifyHttpRequest context, ExecutionAttributes attributes) {
    return applyTo(context.httpRequest());
  }

  /** A request that asks for encryption of its own keeps that. */
  SdkHttpRequest applyTo(SdkHttpRequest request) {
    if (key == null
        || !startsObject(request)
        || request.anyMatchingHeader(name -> name.toLowerCase(Locale.ROOT).startsWith(HEADER))) {
      return request;
    }
    return request.copy(
        next -> next.putHeader(HEADER, "aws:kms").putHeader(HEADER + "-aws-kms-key-id", key));
  }

  /** Amazon refuses these headers on a read, and on a part of an upload. */
  private static boolean startsObject(SdkHttpRequest request) {
    return request.method() == SdkHttpMethod.PUT
        ? !request.rawQueryParameters().containsKey("uploadId")
        : request.rawQueryParameters().containsKey("uploads");
  }
}
