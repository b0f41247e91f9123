package dev.tarn.server.protocol.gravitino;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.Page;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.job.JobInfo;
import dev.tarn.api.job.JobState;
import dev.tarn.api.job.JobStatus;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Routes;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/**
 * Jobs and their templates. A template of a caller's own would be a program for the server to run.
 */
final class JobRoutes {
  private static final String TEMPLATES = MetalakeRoutes.ONE + "/jobs/templates";
  private static final String RUNS = MetalakeRoutes.ONE + "/jobs/runs";
  private static final String ID_PREFIX = "job-";

  private JobRoutes() {}

  static void add(Routes routes) {
    routes.get(
        TEMPLATES,
        call -> {
          seenMetalake(call);
          return call.flag("details")
              ? GravitinoJson.ok(
                  "jobTemplates", Json.array(List.of(JobTemplate.values()), JobTemplate::json))
              : GravitinoJson.ok("names", Json.strings(JobTemplate.titles()));
        });
    routes.get(
        TEMPLATES + "/:template",
        call -> {
          seenMetalake(call);
          return GravitinoJson.ok(
              "jobTemplate", JobTemplate.named(call.segment("template")).json());
        });
    routes.post(TEMPLATES, JobRoutes::refuse);
    routes.put(TEMPLATES + "/:template", JobRoutes::refuse);
    routes.delete(TEMPLATES + "/:template", JobRoutes::refuse);
    routes.get(RUNS, JobRoutes::list);
    routes.post(RUNS, JobRoutes::run);
    routes.get(RUNS + "/:job", call -> answer(call.tarn().jobs().load(name(call))));
    routes.post(RUNS + "/:job", call -> answer(call.tarn().jobs().cancel(name(call))));
  }

  private static JsonNode refuse(Call call) {
    seenMetalake(call);
    throw new UnsupportedException(
        "Tarn runs only its built-in job templates, which cannot be changed: %s."
            .formatted(String.join(", ", JobTemplate.titles())));
  }

  private static JsonNode list(Call call) {
    Name metalake = seenMetalake(call);
    String title = call.optionalQuery("jobTemplateName");
    JobTemplate only = title == null ? null : JobTemplate.named(title);
    return GravitinoJson.ok(
        "jobs",
        Json.array(
            Page.<JobInfo>all(page -> call.tarn().jobs().list(metalake, page)).stream()
                .filter(job -> only == null || only == JobTemplate.of(job.task()))
                .toList(),
            JobRoutes::json));
  }

  private static JsonNode run(Call call) {
    seenMetalake(call);
    JobTemplate template = JobTemplate.named(call.body().text("jobTemplateName"));
    Fields conf = call.body().object("jobConf");
    String table = Name.of(conf.text(JobTemplate.CATALOG)) + "." + conf.text(JobTemplate.TABLE);
    ObjectRef object =
        MetadataObjects.read(
            call, Fields.of(Json.object().put("type", "table").put("fullName", table), ""));
    return answer(call.tarn().jobs().submit(object.name(), template.task(conf)));
  }

  private static Name seenMetalake(Call call) {
    return call.tarn().metalakes().load(GravitinoNames.metalake(call)).name();
  }

  private static Name name(Call call) {
    return Name.of(
        GravitinoNames.metalake(call),
        call.segment("job").replaceFirst("^" + ID_PREFIX + "(?=.)", ""));
  }

  private static JsonNode answer(JobInfo job) {
    return GravitinoJson.ok("job", json(job));
  }

  private static JsonNode json(JobInfo job) {
    JobStatus status = job.status();
    ObjectNode json =
        Json.object()
            .put("jobId", ID_PREFIX + job.name().last())
            .put("jobTemplateName", JobTemplate.of(job.task()).title)
            .put(
                "status",
                status.state() == JobState.RUNNING
                    ? "started"
                    : status.state().name().toLowerCase(Locale.ROOT))
            .put("queuedAt", job.createdAt().toString())
            .put("startedAt", Objects.toString(status.startedAt(), null))
            .put("finishedAt", Objects.toString(status.endedAt(), null));
    json.putObject("audit")
        .put("creator", job.user())
        .put("createTime", job.createdAt().toString());
    return json;
  }
}
