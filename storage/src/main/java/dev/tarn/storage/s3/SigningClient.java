package dev.tarn.storage.s3;

import dev.tarn.api.storage.StoreRequest;
import java.util.function.UnaryOperator;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpRequest;

/** Has the catalog sign each request on its way out. */
record SigningClient(UnaryOperator<StoreRequest> signer) implements SdkHttpClient {
  @Override
  public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
    SdkHttpRequest plain = request.httpRequest();
    String body =
        plain.rawQueryParameters().containsKey("delete")
            ? request
                .contentStreamProvider()
                .map(content -> SdkBytes.fromInputStream(content.newStream()).asUtf8String())
                .orElse(null)
            : null;
    StoreRequest signed =
        signer.apply(
            new StoreRequest(
                plain.method().name(), plain.getUri().toString(), plain.headers(), body));
    return Clients.HTTP.prepareRequest(
        HttpExecuteRequest.builder()
            .request(plain.toBuilder().headers(signed.headers()).build())
            .contentStreamProvider(request.contentStreamProvider().orElse(null))
            .build());
  }

  @Override
  public void close() {}
}
