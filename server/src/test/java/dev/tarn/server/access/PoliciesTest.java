package dev.tarn.server.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.PageRequest;
import dev.tarn.api.PolicyChange;
import dev.tarn.api.access.Privilege;
import dev.tarn.api.activity.Event;
import dev.tarn.api.error.InUseException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.job.JobProgress;
import dev.tarn.api.job.JobState;
import dev.tarn.api.job.Jobs;
import dev.tarn.api.maintenance.Optimize;
import dev.tarn.api.maintenance.Vacuum;
import dev.tarn.api.policy.MaintenancePolicy;
import dev.tarn.api.policy.Policies;
import dev.tarn.api.policy.PolicyDefinition;
import dev.tarn.api.spi.JobClaims;
import dev.tarn.server.TestServer;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class PoliciesTest extends Guarded {
  private static final ObjectRef MAIN = new ObjectRef(ObjectKind.CATALOG, SCHEMA.prefix(2));
  private static final String LAKE = "/api/metalakes/default";

  @Test
  void aPolicyLendsNoRightsThatItsAttacherOrItsLastEditorLacks() {
    admin.grant("ana", ObjectKind.METALAKE, "default", Privilege.CREATE_POLICY);
    Policies hers = ana.tarn().policies();
    Policies his = admin.tarn().policies();
    Name care =
        hers.create(Name.of("default", "care"), PolicyDefinition.of(MaintenancePolicy.ALL)).name();
    assertForbidden(() -> hers.apply(MAIN, List.of("care"), List.of()));
    assertForbidden(() -> hers.setMaintenance(MAIN, MaintenancePolicy.NONE));

    his.apply(MAIN, List.of("care"), List.of());
    assertThat(his.maintenance(MAIN).problem()).isNull();
    assertForbidden(() -> hers.apply(MAIN, List.of(), List.of("care")));

    hers.alter(
        care,
        List.of(
            new PolicyChange.SetContent(
                new MaintenancePolicy(false, true, false, Duration.ofDays(1)))));
    assertThat(his.maintenance(MAIN).problem()).contains("'ana' lacks MODIFY_TABLE");

    his.apply(MAIN, List.of("care"), List.of("care"));
    assertThat(his.maintenance(MAIN).problem()).isNull();
    assertThat(admin.tarn().activity().history(care, 0, 10).events())
        .extracting(Event::action)
        .containsExactly(Event.Action.ALTER, Event.Action.CREATE);
  }

  @Test
  void aPolicysOwnerCannotExposeAnothersTableToThePolicyAbove() {
    admin.grant("ana", ObjectKind.METALAKE, "default", Privilege.CREATE_POLICY);
    ObjectRef table = new ObjectRef(ObjectKind.TABLE, createTable(admin, "t", "delta").name());
    Policies hers = ana.tarn().policies();
    Policies his = admin.tarn().policies();
    Name hold =
        hers.create(Name.of("default", "hold"), PolicyDefinition.of(MaintenancePolicy.NONE)).name();
    his.apply(table, List.of("hold"), List.of());
    his.setMaintenance(MAIN, MaintenancePolicy.ALL);

    assertForbidden(() -> hers.alter(hold, List.of(new PolicyChange.SetEnabled(false))));
    assertForbidden(() -> hers.drop(hold));
    assertThat(his.maintenance(table).tasks()).isEmpty();

    his.setMaintenance(MAIN, null);
    hers.drop(hold);
  }

  @Test
  void aMisspelledFieldIsRefusedAndNotTakenForItsDefault() {
    Name table = createTable(admin, "t", "delta").name();
    String policy = "POST /api/tarn/v1/objects/table/" + table + "/maintenance";
    String job = "POST /api/tarn/v1/tables/" + table + "/submit-job";

    assertThat(admin.call(policy, "{'polcy':{}}").text("/message")).contains("'polcy' is unknown");
    assertThat(admin.call(policy, "{'policy':{'vacuum':true,'older_than':1}}").text("/message"))
        .contains("'policy.older_than' is unknown", "olderThan");
    assertThat(admin.call(job, "{'@type':'Vacuum','dry_run':true}").text("/message"))
        .contains("'dry_run' is unknown", "dryRun");
  }

  @Test
  void aJobIsSeenWithItsTableAndChangedOnlyByItsWriters() {
    Name table = createTable(admin, "t", "delta").name();
    UUID runner = UUID.randomUUID();
    JobClaims claims = admin.tarn().jobClaims();
    long position = admin.tarn().activity().position();
    Name job = claims.begin(table, Vacuum.DEFAULT, runner);
    assertThat(claims.renew(job, runner, new JobProgress("Listing", 0, 40))).isTrue();
    assertThat(claims.renew(job, UUID.randomUUID(), null)).isFalse();
    assertThat(admin.tarn().activity().position()).isEqualTo(position);
    assertThatThrownBy(() -> claims.begin(table, Optimize.DEFAULT, UUID.randomUUID()))
        .isInstanceOf(InUseException.class);

    Jobs hers = ana.tarn().jobs();
    assertThat(hers.list(job.parent(), new PageRequest(null, 10)).items()).isEmpty();
    assertThatThrownBy(() -> hers.load(job)).isInstanceOf(NotFoundException.class);
    admin.grant("ana", ObjectKind.TABLE, table.toString(), Privilege.SELECT_TABLE);
    assertThat(hers.load(job).status().progress().percent()).isEqualTo(40);
    assertForbidden(() -> hers.cancel(job));

    assertThat(admin.ok("POST " + LAKE + "/jobs/runs/job-1").text("/job/status"))
        .isEqualTo("cancelling");
    assertThat(claims.renew(job, runner, null)).isFalse();
    claims.end(job, runner, null, null);
    assertThat(hers.await(job, Duration.ZERO).status().state()).isEqualTo(JobState.CANCELLED);
  }

  @Test
  void gravitinosClientsKeepPoliciesOfEachType() {
    String schema = LAKE + "/objects/schema/main.default/policies";
    admin.ok(
        "POST " + LAKE + "/policies",
        "{'name':'mine','policyType':'custom','content':{'customRules':{'days':30},'properties':{'a':'b'},'supportedObjectTypes':['CATALOG']}}");
    admin.ok(
        "POST " + LAKE + "/policies",
        "{'name':'ice','policyType':'system_iceberg_compaction','enabled':false,'content':{'maxPartitionNum':7}}");
    admin.ok("POST " + LAKE + "/objects/catalog/main/policies", "{'policiesToAdd':['mine']}");
    assertThat(admin.ok("POST " + schema, "{'policiesToAdd':['ice']}").text("/names/0"))
        .isEqualTo("ice");

    TestServer.Answer both = admin.ok("GET " + schema + "?details=true");
    assertThat(both.all("inherited")).containsExactly("false", "true");
    assertThat(both.text("/policies/0/content/maxPartitionNum")).isEqualTo("7");
    assertThat(both.text("/policies/1/content/customRules/days")).isEqualTo("30");
    assertThat(both.text("/policies/1/content/properties/a")).isEqualTo("b");
    assertThat(admin.call("POST " + schema, "{'policiesToAdd':['ice']}").text("/type"))
        .isEqualTo("PolicyAlreadyAssociatedException");
    assertThat(admin.call("POST " + schema, "{'policiesToAdd':['mine']}").status()).isEqualTo(400);
    assertThat(admin.ok("GET " + LAKE + "/policies/ice/objects").all("fullName"))
        .containsExactly("main.default");
    assertThat(
            admin
                .call(
                    "POST " + LAKE + "/policies",
                    "{'name':'now','policyType':'system_maintenance','content':{'customRules':{'olderThan':'PT1H'}}}")
                .text("/message"))
        .contains("from a day");
    assertThat(admin.call("POST " + LAKE + "/jobs/templates", "{}").status()).isEqualTo(405);

    admin.ok("DELETE " + LAKE + "/policies/mine");
    assertThat(admin.ok("GET " + schema).json().get("names")).hasSize(1);
  }
}
