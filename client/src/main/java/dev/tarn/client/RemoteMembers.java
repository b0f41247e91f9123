package dev.tarn.client;

import dev.tarn.api.Members;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import java.util.List;
import java.util.Map;

/** The objects of one kind in a server's schemas. */
abstract class RemoteMembers<D, I extends ObjectInfo, C> implements Members<D, I, C> {
  final Resource<I> resource;

  RemoteMembers(Transport transport, String collection, Class<I> type) {
    this.resource = new Resource<>(transport, collection, type);
  }

  @Override
  public I create(Name name, D definition) {
    return resource.change(name, "create", definition);
  }

  @Override
  public I load(Name name) {
    return resource.load(name);
  }

  @Override
  public Page<I> list(Name parent, PageRequest page) {
    return resource.list(parent, page);
  }

  @Override
  public Page<String> names(Name parent, PageRequest page) {
    return resource.names(parent, page);
  }

  @Override
  public I alter(Name name, List<? extends C> changes) {
    return resource.alter(name, changes);
  }

  @Override
  public void drop(Name name) {
    resource.run(name, "drop", Map.of());
  }
}
