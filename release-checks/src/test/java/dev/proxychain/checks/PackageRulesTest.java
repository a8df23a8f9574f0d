package dev.proxychain.checks;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.proxychain.checks.ModuleRulesTest.Library;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The boundaries inside modules, from docs/architecture.md. */
class PackageRulesTest {
  private static final String PROXY = "dev.proxychain.proxy";
  // Each may use only those before it.
  private static final List<String> PROXY_PACKAGES =
      List.of(
          "reason",
          "message",
          "transport",
          "locate",
          "token",
          "transaction",
          "routing",
          "registrar",
          "cluster",
          "report",
          "call",
          "forward",
          "identity",
          "service");

  private static JavaClasses classesOf(String module) {
    return new ClassFileImporter().importPath(Path.of("..", module, "target", "classes"));
  }

  @Test
  void proxyPackagesDependOnlyOnEarlierOnes() {
    for (int n = 0; n < PROXY_PACKAGES.size(); n++) {
      String[] later =
          Stream.concat(
                  Stream.of(PROXY),
                  PROXY_PACKAGES.stream().skip(n + 1).map(name -> PROXY + "." + name))
              .toArray(String[]::new);
      noClasses()
          .that()
          .resideInAPackage(PROXY + "." + PROXY_PACKAGES.get(n))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(later)
          .check(Library.PROXY.classes());
    }
  }

  @Test
  void onlyTheTransportKnowsNettysChannels() {
    noClasses()
        .that()
        .resideOutsideOfPackage(PROXY + ".transport")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.netty.channel..", "io.netty.buffer..")
        .check(Library.PROXY.classes());
  }

  @ParameterizedTest
  @EnumSource(names = {"CLIENT", "RUNTIME", "PROXY"})
  void packagesFormNoCycle(Library library) {
    slices().matching("dev.proxychain.(**)").should().beFreeOfCycles().check(library.classes());
  }

  @Test
  void serverKnowsTheCommandLineOnlyInItsCommands() {
    noClasses()
        .that()
        .resideInAPackage("dev.proxychain.server.internal..")
        .and()
        .resideOutsideOfPackage("..command")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("dev.proxychain.runtime.cli", "picocli..")
        .check(classesOf("credential-server"));
  }

  @Test
  void samplesUseOnlyThePublicApi() {
    noClasses()
        .that()
        .resideInAPackage("dev.proxychain.examples.samples..")
        .should()
        .dependOnClassesThat(
            resideInAPackage("dev.proxychain..")
                .and(resideInAnyPackage("..internal..", PROXY + "..", "dev.proxychain.runtime..")))
        .check(classesOf("examples"));
  }
}
