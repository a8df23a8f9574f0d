package dev.proxychain.checks;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The rules of docs/architecture.md. */
class ModuleRulesTest {
  private static final List<String> EVERYONE_MAY_USE =
      List.of(
          "java..",
          "javax.crypto..",
          "org.jspecify..",
          "dev.proxychain",
          "dev.proxychain.internal..");

  enum Library {
    CORE("proxychain-core", "org.bouncycastle.."),
    IDENTITY(
        "identity-4474",
        "dev.proxychain.identity..",
        "org.apache.hc.core5..",
        "org.bouncycastle..",
        "com.google.gson..",
        "javax.net..",
        "javax.security..",
        "javax.naming.."),
    CLIENT(
        "credential-client",
        "dev.proxychain.client..",
        "io.netty..",
        "com.github.benmanes.caffeine..",
        "org.slf4j..",
        "javax.net..",
        "javax.security..",
        "javax.naming.."),
    JAIN_SIP(
        "proxychain-jainsip",
        "dev.proxychain.jainsip..",
        "dev.proxychain.identity..",
        "javax.sip..",
        "gov.nist..",
        "org.slf4j.."),
    RUNTIME(
        "proxychain-runtime",
        "dev.proxychain.runtime..",
        "dev.proxychain.client.internal.file",
        "picocli..",
        "org.apache.commons.io.input",
        "io.netty..",
        "io.micrometer..",
        "org.slf4j..",
        "javax.net.."),
    PROXY(
        "proxychain-proxy",
        "dev.proxychain.proxy..",
        "dev.proxychain.identity..",
        "dev.proxychain.runtime",
        "dev.proxychain.runtime.file",
        "dev.proxychain.client.internal.file",
        "dev.proxychain.client.internal.cache",
        "dev.proxychain.client.internal.binary",
        "dev.proxychain.client.internal.bundle",
        "io.lettuce..",
        "org.bouncycastle..",
        "org.xbill.DNS..",
        "com.google.gson..",
        "com.google.i18n.phonenumbers",
        "io.netty..",
        "io.micrometer..",
        "org.slf4j..",
        "javax.net..",
        "javax.security..",
        "javax.naming..",
        "javax.management",
        "com.sun.management"),
    RESTCOMM("proxychain-restcomm", "dev.proxychain.restcomm..", "javax.sip..", "gov.nist.."),
    SERVLET(
        "proxychain-servlet",
        "dev.proxychain.servlet..",
        "dev.proxychain.client",
        "dev.proxychain.identity..",
        "javax.servlet..",
        "org.slf4j..");

    private static final Map<Library, JavaClasses> IMPORTED = new EnumMap<>(Library.class);

    final String folder;
    final String mayUse;

    Library(String folder, String... mayUse) {
      this.folder = folder;
      this.mayUse = String.join(" ", mayUse);
    }

    JavaClasses classes() {
      return IMPORTED.computeIfAbsent(
          this,
          library ->
              new ClassFileImporter().importPath(Path.of("..", folder, "target", "classes")));
    }
  }

  @ParameterizedTest
  @EnumSource
  void usesOnlyWhatItsRowAllows(Library library) {
    String[] allowed =
        Stream.concat(EVERYONE_MAY_USE.stream(), Stream.of(library.mayUse.split(" ", -1)))
            .toArray(String[]::new);

    classes()
        .should()
        .onlyDependOnClassesThat(resideInAnyPackage(allowed))
        .check(library.classes());
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAPackage("java.sql..")
        .check(library.classes());
  }

  @Test
  void coreHasNoSocketsThreadsOrFiles() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "java\\.net\\.(\\w*Socket|URL\\w*|http\\..*)|java\\.nio\\.(channels|file)\\..*|java\\.io\\.\\w*File\\w*"
                + "|java\\.lang\\.Thread|java\\.util\\.Timer|java\\.util\\.concurrent\\.(Executors|\\w*Pool\\w*)")
        .check(Library.CORE.classes());
  }

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"PROXY", "RUNTIME"}) // They are not API.
  void publicApiExposesNothingInternal(Library library) {
    assertExposesNothingInternal(library.classes());
  }

  @Test
  void serversPublicApiExposesNothingInternal() {
    assertExposesNothingInternal(
        new ClassFileImporter()
            .importPath(Path.of("..", "credential-server", "target", "classes")));
  }

  private static void assertExposesNothingInternal(JavaClasses classes) {
    List<JavaClass> api = classes.stream().filter(ModuleRulesTest::isApi).toList();
    List<String> leaks = new ArrayList<>();
    for (JavaClass type : api) {
      List<JavaClass> supertypes = new ArrayList<>(type.getAllRawInterfaces());
      supertypes.addAll(type.getAllRawSuperclasses());
      supertypes.stream()
          .filter(ModuleRulesTest::isInternal)
          .forEach(supertype -> leaks.add(type + " is a " + supertype));
      for (JavaMember member : type.getMembers()) {
        if (isVisible(member.getModifiers())
            && member.getAllInvolvedRawTypes().stream().anyMatch(ModuleRulesTest::isInternal)) {
          leaks.add(member.getFullName());
        }
      }
    }

    assertThat(api).isNotEmpty();
    assertThat(leaks).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void packagesAreNullMarkedAndNamedForTheirSubject(Library library) {
    assertThat(library.classes().stream().map(JavaClass::getPackage).distinct())
        .allMatch(p -> p.isAnnotatedWith(NullMarked.class), "is @NullMarked")
        .noneMatch(p -> p.getName().matches(".*\\.(utils?|impl|model|common)(\\..*)?"));
  }

  private static boolean isApi(JavaClass type) {
    return !isInternal(type)
        && isVisible(type.getModifiers())
        && type.getEnclosingClass().map(ModuleRulesTest::isApi).orElse(true);
  }

  private static boolean isVisible(Set<JavaModifier> modifiers) {
    return modifiers.contains(JavaModifier.PUBLIC) || modifiers.contains(JavaModifier.PROTECTED);
  }

  private static boolean isInternal(JavaClass type) {
    return type.getPackageName().matches("dev\\.proxychain.*\\.internal(\\..*)?");
  }
}
