package dev.tarn.acceptance.unity;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.unitycatalog.client.ApiClient;
import io.unitycatalog.client.ApiClientBuilder;
import io.unitycatalog.client.ApiException;
import io.unitycatalog.client.auth.TokenProvider;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Unity Catalog's own Java client. */
final class StockClient {
  private StockClient() {}

  static ApiClient of(String url) {
    return ApiClientBuilder.create()
        .uri(url)
        .tokenProvider(TokenProvider.create(Map.of("type", "static", "token", "unchecked")))
        .build();
  }

  /** Asserts a refusal, by the error code of the classic API or the error type of the Delta API. */
  static void assertRefused(int status, String code, ThrowingCallable call) {
    assertThatExceptionOfType(ApiException.class)
        .isThrownBy(call)
        .withMessageMatching("(?s).*\"(error_code|type)\":\"" + code + "\".*")
        .extracting(ApiException::getCode)
        .isEqualTo(status);
  }
}
