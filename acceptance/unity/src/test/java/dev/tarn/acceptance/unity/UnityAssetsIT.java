package dev.tarn.acceptance.unity;

import static dev.tarn.acceptance.unity.StockClient.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tarn.acceptance.SharedServer;
import io.unitycatalog.client.ApiClient;
import io.unitycatalog.client.ApiException;
import io.unitycatalog.client.api.FunctionsApi;
import io.unitycatalog.client.api.ModelVersionsApi;
import io.unitycatalog.client.api.RegisteredModelsApi;
import io.unitycatalog.client.api.TemporaryCredentialsApi;
import io.unitycatalog.client.api.VolumesApi;
import io.unitycatalog.client.model.ColumnTypeName;
import io.unitycatalog.client.model.CreateFunction;
import io.unitycatalog.client.model.CreateFunctionRequest;
import io.unitycatalog.client.model.CreateModelVersion;
import io.unitycatalog.client.model.CreateRegisteredModel;
import io.unitycatalog.client.model.CreateVolumeRequestContent;
import io.unitycatalog.client.model.FinalizeModelVersion;
import io.unitycatalog.client.model.FunctionInfo;
import io.unitycatalog.client.model.FunctionParameterInfo;
import io.unitycatalog.client.model.FunctionParameterInfos;
import io.unitycatalog.client.model.GenerateTemporaryModelVersionCredential;
import io.unitycatalog.client.model.GenerateTemporaryVolumeCredential;
import io.unitycatalog.client.model.ModelVersionInfo;
import io.unitycatalog.client.model.ModelVersionOperation;
import io.unitycatalog.client.model.ModelVersionStatus;
import io.unitycatalog.client.model.UpdateModelVersion;
import io.unitycatalog.client.model.UpdateRegisteredModel;
import io.unitycatalog.client.model.UpdateVolumeRequestContent;
import io.unitycatalog.client.model.VolumeInfo;
import io.unitycatalog.client.model.VolumeOperation;
import io.unitycatalog.client.model.VolumeType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Volumes, functions and models through the stock client. */
class UnityAssetsIT {
  @RegisterExtension static final SharedServer TARN = new SharedServer();

  private final ApiClient client = StockClient.of(TARN.url());
  private final TemporaryCredentialsApi credentials = new TemporaryCredentialsApi(client);

  @Test
  void aManagedVolumeKeepsItsFolderThroughARename() throws ApiException {
    VolumesApi volumes = new VolumesApi(client);
    CreateVolumeRequestContent request =
        new CreateVolumeRequestContent()
            .catalogName("main")
            .schemaName("default")
            .name("raw")
            .volumeType(VolumeType.MANAGED);
    VolumeInfo created = volumes.createVolume(request);
    assertRefused(400, "RESOURCE_ALREADY_EXISTS", () -> volumes.createVolume(request));

    VolumeInfo renamed =
        volumes.updateVolume(
            "main.default.raw",
            new UpdateVolumeRequestContent().newName("landing").comment("new files"));

    assertThat(renamed.getComment()).isEqualTo("new files");
    assertThat(volumes.listVolumes("main", "default", null, null).getVolumes())
        .containsExactly(renamed);
    assertThat(
            credentials
                .generateTemporaryVolumeCredentials(
                    new GenerateTemporaryVolumeCredential()
                        .volumeId(created.getVolumeId())
                        .operation(VolumeOperation.WRITE_VOLUME))
                .getUrl())
        .isEqualTo(created.getStorageLocation());
    volumes.deleteVolume("main.default.landing");
    assertRefused(404, "NOT_FOUND", () -> volumes.getVolume("main.default.landing"));
  }

  @Test
  void aFunctionLoadsAsItWasDeclared() throws ApiException {
    FunctionsApi functions = new FunctionsApi(client);
    FunctionParameterInfos inputs =
        new FunctionParameterInfos()
            .addParametersItem(
                new FunctionParameterInfo()
                    .name("x")
                    .position(0)
                    .typeName(ColumnTypeName.INT)
                    .typeText("int")
                    .parameterDefault("1")
                    .typeJson(
                        "{\"name\":\"x\",\"type\":\"integer\",\"nullable\":true,\"metadata\":{}}"));
    CreateFunction declared =
        new CreateFunction()
            .catalogName("main")
            .schemaName("default")
            .name("twice")
            .specificName("twice")
            .inputParams(inputs)
            .dataType(ColumnTypeName.INT)
            .fullDataType("int")
            .routineBody(CreateFunction.RoutineBodyEnum.EXTERNAL)
            .externalLanguage("python")
            .routineDefinition("return 2 * x")
            .parameterStyle(CreateFunction.ParameterStyleEnum.S)
            .isDeterministic(true)
            .isNullCall(false)
            .sqlDataAccess(CreateFunction.SqlDataAccessEnum.NO_SQL)
            .securityType(CreateFunction.SecurityTypeEnum.DEFINER);

    functions.createFunction(new CreateFunctionRequest().functionInfo(declared));

    FunctionInfo loaded = functions.getFunction("main.default.twice");
    assertThat(declared).usingRecursiveComparison().withEnumStringComparison().isEqualTo(loaded);
    assertThat(functions.listFunctions("main", "default", null, null).getFunctions())
        .containsExactly(loaded);
    functions.deleteFunction("main.default.twice");
    assertRefused(404, "NOT_FOUND", () -> functions.getFunction("main.default.twice"));
  }

  @Test
  void aModelVersionIsWritableUntilItIsFinalized() throws ApiException {
    RegisteredModelsApi models = new RegisteredModelsApi(client);
    ModelVersionsApi versions = new ModelVersionsApi(client);
    String name =
        models
            .createRegisteredModel(
                new CreateRegisteredModel().catalogName("main").schemaName("default").name("churn"))
            .getFullName();
    ModelVersionInfo pending =
        versions.createModelVersion(
            new CreateModelVersion()
                .catalogName("main")
                .schemaName("default")
                .modelName("churn")
                .source("runs:/7/model")
                .runId("7"));
    GenerateTemporaryModelVersionCredential writing =
        new GenerateTemporaryModelVersionCredential()
            .catalogName("main")
            .schemaName("default")
            .modelName("churn")
            .version(1L)
            .operation(ModelVersionOperation.READ_WRITE_MODEL_VERSION);
    assertThat(pending.getStatus()).isEqualTo(ModelVersionStatus.PENDING_REGISTRATION);
    assertThat(credentials.generateTemporaryModelVersionCredentials(writing).getUrl())
        .isEqualTo(pending.getStorageLocation());
    assertRefused(
        400,
        "INVALID_ARGUMENT",
        () ->
            versions.finalizeModelVersion(
                name, 1L, new FinalizeModelVersion().fullName(name).version(2L)));

    versions.finalizeModelVersion(name, 1L, new FinalizeModelVersion().fullName(name).version(1L));
    versions.updateModelVersion(name, 1L, new UpdateModelVersion().comment("best"));

    assertRefused(
        400,
        "INVALID_ARGUMENT",
        () -> credentials.generateTemporaryModelVersionCredentials(writing));
    String renamed =
        models
            .updateRegisteredModel(name, new UpdateRegisteredModel().newName("loss"))
            .getFullName();
    assertThat(versions.listModelVersions(renamed, null, null).getModelVersions())
        .extracting(
            ModelVersionInfo::getStatus, ModelVersionInfo::getComment, ModelVersionInfo::getRunId)
        .containsExactly(tuple(ModelVersionStatus.READY, "best", "7"));
    assertRefused(409, "ABORTED", () -> models.deleteRegisteredModel(renamed, false));
    versions.deleteModelVersion(renamed, 1L);
    models.deleteRegisteredModel(renamed, false);
    assertThat(models.listRegisteredModels(null, null, null, null).getRegisteredModels()).isEmpty();
  }
}
