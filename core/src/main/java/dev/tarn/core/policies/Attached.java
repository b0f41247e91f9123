package dev.tarn.core.policies;

import dev.tarn.core.objects.AttachmentPoint;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Tree;
import dev.tarn.core.store.StoreReader;
import dev.tarn.core.store.body.BindingBody;
import dev.tarn.core.store.body.PolicyBody;
import java.util.stream.Stream;

/** A policy that has not been dropped, on one object. */
record Attached(AttachmentPoint point, BindingBody.Bound bound, Node policy) {
  static Stream<Attached> at(Tree tree, StoreReader store, AttachmentPoint point) {
    return point.policies(tree).stream()
        .flatMap(
            bound ->
                store
                    .get(bound.policy())
                    .map(tree::nodeOf)
                    .filter(Node::isPresent)
                    .map(policy -> new Attached(point, bound, policy))
                    .stream());
  }

  PolicyBody body() {
    return policy.body(PolicyBody.class);
  }
}
