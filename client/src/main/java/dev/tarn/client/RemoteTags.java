package dev.tarn.client;

import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.tag.TagDefinition;
import dev.tarn.api.tag.TagInfo;
import dev.tarn.api.tag.Tags;
import dev.tarn.json.ModelJson;
import java.util.List;
import java.util.Map;

/** Tags on a server. */
final class RemoteTags extends RemoteMembers<TagDefinition, TagInfo, Change> implements Tags {
  RemoteTags(Transport transport) {
    super(transport, "tags", TagInfo.class);
  }

  @Override
  public List<Applied> of(ObjectRef object) {
    return Resource.of(resource.transport(), object).items(object.name(), "tags", Applied.class);
  }

  @Override
  public List<Applied> apply(ObjectRef object, List<String> add, List<String> remove) {
    return ModelJson.readList(
        Resource.of(resource.transport(), object)
            .run(object.name(), "tags", Map.of("add", add, "remove", remove))
            .path("items"),
        Applied.class);
  }

  @Override
  public List<ObjectRef> objects(Name tag) {
    return resource.items(tag, "objects", ObjectRef.class);
  }
}
