package dev.tarn.server.protocol.gravitino;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.topic.TopicDefinition;
import dev.tarn.api.topic.TopicInfo;
import dev.tarn.json.Fields;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Routes;
import java.util.List;

/** Topics. */
final class TopicRoutes {
  private static final String ALL = SchemaRoutes.ONE + "/topics";
  private static final String ONE = ALL + "/:topic";
  private static final List<String> UPDATES =
      List.of("updateComment", "setProperty", "removeProperty");

  private TopicRoutes() {}

  static void add(Routes routes) {
    routes.get(ALL, call -> GravitinoJson.members(call, call.tarn().topics()::names));
    routes.post(ALL, call -> answer(create(call, call.body())));
    routes.get(ONE, call -> answer(call.tarn().topics().load(name(call))));
    routes.put(
        ONE,
        call ->
            answer(
                call.tarn().topics().alter(name(call), Updates.read(call, TopicRoutes::change))));
    routes.delete(
        ONE,
        call ->
            GravitinoJson.dropped(ObjectKind.TOPIC, () -> call.tarn().topics().drop(name(call))));
  }

  private static TopicInfo create(Call call, Fields body) {
    return call.tarn()
        .topics()
        .create(
            GravitinoNames.newMember(call, ObjectKind.TOPIC),
            new TopicDefinition(body.optionalText("comment"), body.properties("properties")));
  }

  private static Change change(Fields update) {
    return Updates.change(update, ObjectKind.TOPIC, UPDATES);
  }

  private static Name name(Call call) {
    return GravitinoNames.member(call, "topic");
  }

  private static JsonNode answer(TopicInfo topic) {
    return GravitinoJson.ok("topic", GravitinoJson.object(topic));
  }
}
