package dev.tarn.acceptance.product;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.Location;
import com.tngtech.archunit.library.Architectures.LayeredArchitecture;
import dev.tarn.acceptance.Shell;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Holds the packaged jars to the layering that docs/architecture.md describes. */
class LayeringIT {
  /** Each module, and those that it may use besides {@code api}. */
  private static final Map<String, List<String>> MAY_USE =
      Map.ofEntries(
          Map.entry("api", List.of()),
          Map.entry("json", List.of()),
          Map.entry("storage", List.of()),
          Map.entry("core", List.of("storage", "json")),
          Map.entry("formats", List.of("storage", "json", "core")),
          Map.entry("providers", List.of("storage", "json", "core", "formats")),
          Map.entry("embedded", List.of("storage", "core", "formats", "providers")),
          Map.entry("engine", List.of("storage", "formats")),
          Map.entry("server", List.of("storage", "json", "core", "embedded", "engine")),
          Map.entry("client", List.of("json")),
          Map.entry("cli", List.of("json", "engine", "server")));

  private static final String KERNEL = "dev.tarn.formats.delta.kernel";

  private static final DescribedPredicate<JavaClass> KERNEL_INTERNALS =
      resideInAPackage("io.delta.kernel..internal..");

  private static final Pattern AMBIENT =
      Pattern.compile(
          String.join(
              "|",
              "java.time.\\w+.(now|system)",
              "java.lang.System.(currentTimeMillis|getenv|getProperty)",
              "java.nio.file.Files\\.",
              "java.io.File(InputStream|Reader)?\\.",
              "java.net.(http|Socket|URL\\.)"));

  private static JavaClasses tarn;

  @BeforeAll
  static void readTheDistribution() throws IOException {
    List<Location> jars = new ArrayList<>();
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(Shell.DISTRIBUTION.resolve("lib"), "dev.tarn.*.jar")) {
      for (Path file : files) {
        try (JarFile jar = new JarFile(file.toFile())) {
          jars.add(Location.of(jar));
        }
      }
    }
    tarn = new ClassFileImporter().importLocations(jars);
  }

  @Test
  void dependenciesPointTowardsTheApi() {
    LayeredArchitecture layers = layeredArchitecture().consideringOnlyDependenciesInLayers();
    for (String module : MAY_USE.keySet()) {
      layers = layers.layer(module).definedBy("dev.tarn." + module + "..");
    }
    for (Map.Entry<String, List<String>> module : MAY_USE.entrySet()) {
      List<String> used = new ArrayList<>(module.getValue());
      used.add("api");
      layers = layers.whereLayer(module.getKey()).mayOnlyAccessLayers(used.toArray(String[]::new));
    }
    // That package has the class which Hive's client expects of libthrift.
    layers
        .ensureAllClassesAreContainedInArchitectureIgnoring("org.apache.thrift.transport")
        .check(tarn);
  }

  @Test
  void noModuleButTheApiHasPackageCycles() {
    for (String module : MAY_USE.keySet()) {
      if (module.equals("api")) {
        continue;
      }
      slices()
          .matching("dev.tarn.(**)")
          .should()
          .beFreeOfCycles()
          .check(tarn.that(resideInAPackage("dev.tarn." + module + "..")));
    }
  }

  /**
   * {@code Tarn} returns the types of all the API's packages, and they use its neighbours, such as
   * {@code Name}. Applications import both.
   */
  @Test
  void everyCycleInTheApiGoesThroughItsTopPackage() {
    slices().matching("dev.tarn.api.(**)").should().beFreeOfCycles().check(tarn);
  }

  @Test
  void theApiNeedsOnlyTheJdkAndJSpecify() {
    classes()
        .that()
        .resideInAPackage("dev.tarn.api..")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage("dev.tarn.api..", "java..", "org.jspecify..")
        .check(tarn);
  }

  @Test
  void theCoreKnowsNoProtocolAndNoFormat() {
    noClasses()
        .that()
        .resideInAPackage("dev.tarn.core..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.vertx..", "io.delta..", "org.apache..")
        .check(tarn);
  }

  @Test
  void deltaKernelsInternalClassesAreUsedInOnePackage() {
    noClasses()
        .that()
        .resideOutsideOfPackage(KERNEL)
        .should()
        .dependOnClassesThat(KERNEL_INTERNALS)
        .check(tarn);
  }

  /** Some of Kernel's public methods take or give internal classes, and so could that package's. */
  @Test
  void deltaKernelsInternalClassesArePassedOnlyInThatPackage() {
    noClasses()
        .that()
        .resideOutsideOfPackage(KERNEL)
        .should()
        .callCodeUnitWhere(
            describe(
                "takes or gives one of Kernel's internal classes",
                call ->
                    KERNEL_INTERNALS.test(call.getTarget().getRawReturnType())
                        || call.getTarget().getRawParameterTypes().stream()
                            .anyMatch(KERNEL_INTERNALS)))
        .check(tarn);
  }

  /** The command line prints Unity's objects as the server sends them. */
  @Test
  void unitysWireFormsAreKnownOnlyToItsProtocolItsImportAndTheCommandLine() {
    onlyUsedIn(
        "dev.tarn.json.unity..",
        "dev.tarn.server.protocol.unity..",
        "dev.tarn.providers.unity..",
        "dev.tarn.cli..");
  }

  @Test
  void aFormatsRequestsAreKnownOnlyToItAndToWhatCarriesThem() {
    onlyUsedIn(
        "dev.tarn.json.delta..", "dev.tarn.formats.delta..", "dev.tarn.server.protocol.unity..");
    onlyUsedIn(
        "dev.tarn.json.paimon..",
        "dev.tarn.formats.paimon..",
        "dev.tarn.providers.paimon..",
        "dev.tarn.server.protocol.paimon..");
  }

  private static void onlyUsedIn(String used, String... users) {
    classes()
        .that()
        .resideInAPackage(used)
        .should()
        .onlyHaveDependentClassesThat(resideInAPackage(used).or(resideInAnyPackage(users)))
        .check(tarn);
  }

  /**
   * A cached answer would miss what is read in these ways, since no {@code ReadSet} hears of it.
   */
  @Test
  void rulesAndProtocolsReadOnlyWhatTheyAreGiven() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.tarn.core..", "dev.tarn.server.protocol..")
        .and()
        .resideOutsideOfPackages(
            "dev.tarn.core.cache", "dev.tarn.core.store.sql", "dev.tarn.core.storage")
        // The first reports its reads itself, and the others only serve backups.
        .and()
        .haveNameNotMatching(".*\\.(TakeoverMarks|FolderBackup|ActivityRoutes)")
        .should()
        .accessTargetWhere(
            describe(
                "reads the time, the environment, a file or the network",
                access -> AMBIENT.matcher(access.getTarget().getFullName()).lookingAt()))
        .check(tarn);
  }

  @Test
  void protocolsDoNotKnowEachOther() {
    slices().matching("dev.tarn.server.protocol.(*)..").should().notDependOnEachOther().check(tarn);
  }

  @Test
  void whatAllProtocolsShareKnowsNoneOfThem() {
    noClasses()
        .that()
        .resideInAPackage("dev.tarn.server.http..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.tarn.server.protocol..")
        .check(tarn);
  }

  @Test
  void exceptToServeTheCommandLineUsesOnlyTheApiJsonAndTheEngine() {
    noClasses()
        .that(resideInAPackage("dev.tarn.cli..").and(not(resideInAPackage("dev.tarn.cli.serve.."))))
        .should()
        .dependOnClassesThat(
            resideInAPackage("dev.tarn..")
                .and(
                    not(
                        resideInAnyPackage(
                            "dev.tarn.cli..",
                            "dev.tarn.api..",
                            "dev.tarn.json..",
                            "dev.tarn.engine.."))))
        .check(tarn);
  }
}
