package dev.proxychain.examples.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.client.internal.file.PrivateFile;
import dev.proxychain.identity.internal.trust.TestAuthority;
import dev.proxychain.identity.internal.trust.TnAuthList;
import dev.proxychain.internal.sip.Syntax;
import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.cli.BaseCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code identity test-ca}. */
@Command(
    name = "test-ca",
    description = "Make a CA for trials, and an EC and an RSA key and certificate for each domain.",
    sortOptions = false)
final class TestCaCommand extends BaseCommand implements Callable<Integer> {
  private static final Pattern DOMAIN = Pattern.compile("[a-z0-9-]{1,63}(\\.[a-z0-9-]{1,63})*");
  private static final int MAX_COMMON_NAME = 64;
  private static final Pattern NUMBERS = Pattern.compile("\\+?(\\d{1,15})(?:/([1-9]\\d{0,9}))?");

  @Option(names = "--out", paramLabel = "DIR", required = true, description = "Where the files go.")
  private Path directory;

  @Option(
      names = "--domain",
      paramLabel = "HOST",
      required = true,
      description = "A domain or IPv4 address to certify. Repeatable.")
  private List<String> domains = new ArrayList<>();

  @Option(
      names = "--spc",
      paramLabel = "CODE",
      description = "The service provider code. Default: ${DEFAULT-VALUE}.")
  private String providerCode = "0000";

  @Option(
      names = "--number",
      paramLabel = "FIRST[/COUNT]",
      description = "Certify only these numbers, instead of any. Repeatable.")
  private List<String> numbers = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    checkUsage(
        providerCode.matches("[A-Za-z0-9]{1,16}"), "--spc takes up to 16 letters and digits");
    var list = new TnAuthList(List.of(providerCode), numbers.stream().map(this::range).toList());
    Instant now = Instant.now();
    TestAuthority root = TestAuthority.root("Proxychain test CA", now);
    // The CA's key is not kept, so nobody can add to what its certificate vouches for.
    Map<String, String> files = new LinkedHashMap<>(Map.of("ca.pem", root.chainPem()));
    for (String given : domains) {
      String domain = Syntax.lowerCase(given);
      checkUsage(
          domain.length() <= MAX_COMMON_NAME && DOMAIN.matcher(domain).matches(),
          "--domain takes a name of up to 64 characters, such as example.com");
      var ec = root.issue(domain, TestAuthority.keyPair("P-256"), now, TestAuthority.numbers(list));
      var rsa = root.issue(domain, TestAuthority.keyPair("RSA-2048"), now);
      files.put(domain + "-ec.pem", ec.chainPem());
      files.put(domain + "-ec.key", ec.keyPem());
      files.put(domain + "-rsa.pem", rsa.chainPem());
      files.put(domain + "-rsa.key", rsa.keyPem());
    }
    write(files);
    return 0;
  }

  private void write(Map<String, String> files) throws IOException {
    Files.createDirectories(directory);
    for (String name : files.keySet()) {
      if (Files.exists(directory.resolve(name))) {
        throw new Failure(directory.resolve(name) + " already exists. Choose another --out.");
      }
    }
    for (Map.Entry<String, String> file : files.entrySet()) {
      Path path = directory.resolve(file.getKey());
      if (file.getKey().endsWith(".key")) {
        PrivateFile.write(path, file.getValue().getBytes(UTF_8));
      } else {
        Files.writeString(path, file.getValue());
      }
      out().println(path);
    }
  }

  private TnAuthList.Range range(String text) {
    Matcher range = NUMBERS.matcher(text);
    checkUsage(range.matches(), "--number takes FIRST or FIRST/COUNT, such as 12155551000/100");
    return new TnAuthList.Range(
        range.group(1), range.group(2) == null ? 1 : Long.parseLong(range.group(2)));
  }
}
