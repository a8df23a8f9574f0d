package dev.proxychain.checks;

import static dev.proxychain.checks.PackagingIT.entries;
import static dev.proxychain.checks.PackagingIT.inProject;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.w3c.dom.NodeList;

/** What is published, as docs/maven.md describes it. */
class LibrariesIT {
  /** Applications name these modules and packages, so they can never change. */
  enum Library {
    CORE("proxychain-core", "dev.proxychain", ""),
    IDENTITY("identity-4474", "dev.proxychain.identity", ""),
    CLIENT("credential-client", "dev.proxychain.client", ""),
    RUNTIME("proxychain-runtime", "dev.proxychain.runtime"),
    SERVER("credential-server", "dev.proxychain.server", ""),
    JAIN_SIP("proxychain-jainsip", "dev.proxychain.jainsip", "", ".header", ".identity"),
    SERVLET("proxychain-servlet", "dev.proxychain.servlet", ""),
    RESTCOMM("proxychain-restcomm", "dev.proxychain.restcomm", "");

    final String artifact;
    final String module;

    @SuppressWarnings("ImmutableEnumChecker") // Stream.toList is immutable.
    final List<String> api;

    Library(String artifact, String module, String... apiSuffixes) {
      this.artifact = artifact;
      this.module = module;
      this.api = Arrays.stream(apiSuffixes).map(suffix -> module + suffix).toList();
    }

    String jar(String classifier) {
      return "%1$s/target/%1$s-%2$s%3$s.jar"
          .formatted(artifact, System.getProperty("project.version"), classifier);
    }
  }

  @ParameterizedTest
  @EnumSource
  void isAModuleThatExportsOnlyItsApi(Library library) {
    ModuleDescriptor module =
        ModuleFinder.of(inProject(library.jar(""))).find(library.module).orElseThrow().descriptor();

    assertThat(module.exports())
        .filteredOn(export -> !export.isQualified())
        .map(ModuleDescriptor.Exports::source)
        .containsExactlyInAnyOrderElementsOf(library.api);
    assertThat(module.isAutomatic()).isFalse();
    assertThat(module.isOpen()).isFalse();
  }

  @ParameterizedTest
  @EnumSource
  void hasItsLicenceSourcesAndJavadoc(Library library) throws IOException {
    String folder = library.module.replace('.', '/');

    assertThat(entries(library.jar(""))).contains("META-INF/LICENSE");
    assertThat(entries(library.jar("-sources"))).contains(folder + "/package-info.java");
    assertThat(entries(library.jar("-javadoc")))
        .contains(library.module + "/" + folder + "/package-summary.html")
        .noneMatch(name -> name.contains("/internal/"));
  }

  @ParameterizedTest
  @EnumSource
  void hasAPomThatStandsAlone(Library library) throws Exception {
    assertThat(inPom(library.artifact, "/project/*[self::name or self::description][text()]"))
        .hasSize(2);
    assertThat(inPom(library.artifact, "//license/name")).containsExactly("Apache-2.0");
    assertThat(inPom(library.artifact, "/project/url | //scm/connection | //developer")).hasSize(3);
    assertThat(inPom(library.artifact, "//parent | //repository | //scope[.='test']")).isEmpty();
  }

  @Test
  void theBomManagesEveryLibraryAndNothingElse() throws Exception {
    assertThat(inPom("proxychain-bom", "//parent | /project/dependencies")).isEmpty();
    assertThat(inPom("proxychain-bom", "//dependencyManagement//artifactId"))
        .containsExactlyInAnyOrderElementsOf(
            Arrays.stream(Library.values()).map(library -> library.artifact).toList());
  }

  private static List<String> inPom(String artifact, String path) throws Exception {
    var pom =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(inProject(artifact + "/target/published-pom.xml").toFile());
    var found =
        (NodeList)
            XPathFactory.newInstance().newXPath().evaluate(path, pom, XPathConstants.NODESET);
    return IntStream.range(0, found.getLength())
        .mapToObj(index -> found.item(index).getTextContent())
        .toList();
  }
}
