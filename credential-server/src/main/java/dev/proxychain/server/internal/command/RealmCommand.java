package dev.proxychain.server.internal.command;

import dev.proxychain.internal.directory.RealmSettings;
import dev.proxychain.server.internal.admin.LimitFields;
import dev.proxychain.server.internal.admin.PageRequest;
import dev.proxychain.server.internal.admin.RealmFields;
import dev.proxychain.server.internal.admin.RealmView;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "realm", description = "Add, change, remove and list realms.")
final class RealmCommand extends HomeCommand {
  /** A realm's settings. */
  static final class Settings {
    @Option(
        names = "--domain",
        paramLabel = "HOST",
        description = "Another host that counts as it.")
    private List<String> domains = new ArrayList<>();

    @Option(
        names = "--country",
        paramLabel = "ISO_CODE",
        description = "By which national numbers are read, such as US.")
    private @Nullable String country;

    @Option(
        names = "--allow-calls-from",
        paramLabel = "REALM",
        description = "A realm that may call its extensions, or * for all.")
    private List<String> callers = new ArrayList<>();

    @Mixin private final LimitOptions limits = new LimitOptions();
  }

  @Command(
      description = "Add a realm. Digest hashes its name, so spell it as any imported hashes did.")
  void add(@Parameters(paramLabel = "REALM") String name, @Mixin Settings settings)
      throws IOException {
    var fields =
        new RealmFields(
            settings.domains, settings.country, settings.callers, settings.limits.fields());
    withAdmin(admin -> admin.realms().create(name, fields));
  }

  @Command(description = "Replace the settings that are named. The others stay.")
  void set(
      @Parameters(paramLabel = "REALM") String name,
      @Mixin Settings settings,
      @Option(names = "--no-domain", description = "Let only its name count as it.")
          boolean noDomain,
      @Option(names = "--no-country", description = "Read no national numbers.") boolean noCountry,
      @Option(names = "--no-calls-from", description = "Let no other realm call its extensions.")
          boolean noCallers)
      throws IOException {
    var fields =
        new RealmFields(
            listOrNone("--domain", settings.domains, "--no-domain", noDomain),
            textOrNone("--country", settings.country, "--no-country", noCountry),
            listOrNone("--allow-calls-from", settings.callers, "--no-calls-from", noCallers),
            settings.limits.fields());
    checkUsage(
        !fields.equals(RealmFields.NONE),
        "Name something to change, such as --domain HOST or --country ISO_CODE");
    withAdmin(admin -> admin.realms().patch(name, fields, null));
  }

  @Command(description = "Delete a realm and its tokens.")
  void remove(
      @Parameters(paramLabel = "REALM") String name,
      @Option(names = "--with-users", description = "Delete its accounts and their numbers too.")
          boolean withUsers)
      throws IOException {
    withAdmin(admin -> admin.realms().remove(name, withUsers, null));
  }

  @Command(description = "List the realms by name.")
  void list(@Option(names = "--json", description = "Print an array of objects.") boolean json)
      throws IOException {
    withAdmin(
        admin -> {
          var listing =
              new Listing(
                  out(),
                  json,
                  "realm",
                  "default",
                  "domains",
                  "country",
                  "callers",
                  "maxCalls",
                  "callsPerMinute");
          PageRequest.forEach(admin.realms()::list, realm -> print(realm, listing));
          listing.end();
        });
  }

  private static void print(RealmView realm, Listing listing) {
    RealmSettings settings = realm.settings();
    String country = settings.country().isEmpty() ? null : settings.country();
    listing.row(
        settings.name(),
        realm.isDefault(),
        settings.domains(),
        country,
        settings.callers(),
        LimitFields.shown(settings.limits().maxCalls()),
        LimitFields.shown(settings.limits().callsPerMinute()));
  }
}
