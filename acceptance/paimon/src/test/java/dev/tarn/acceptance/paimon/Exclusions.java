package dev.tarn.acceptance.paimon;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The tests of Paimon's suite that Tarn does not run, and why. */
final class Exclusions implements ExecutionCondition {
  private static final Map<String, String> REASONS = new HashMap<>();

  static {
    // X
  }

  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    return context
        .getTestMethod()
        .map(method -> REASONS.get(method.getName()))
        .map(ConditionEvaluationResult::disabled)
        .orElse(ConditionEvaluationResult.enabled(null));
  }

  private static void because(String reason, String... tests) {
    Stream.of(tests).forEach(test -> REASONS.put(test, reason));
  }
}
