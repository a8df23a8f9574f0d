package dev.proxychain.server.internal.command;

import dev.proxychain.server.internal.account.User;
import dev.proxychain.server.internal.database.DatabaseAddress;
import dev.proxychain.server.internal.migration.Import;
import dev.proxychain.server.internal.migration.ImportOptions;
import dev.proxychain.server.internal.migration.SourceDatabase;
import dev.proxychain.server.internal.migration.SubscriberFile;
import dev.proxychain.server.internal.migration.SubscriberTable;
import dev.proxychain.server.internal.migration.Subscribers;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "import",
    description = "Add and update accounts from a CSV file or a subscriber table: all, or none.")
final class UserImportCommand extends HomeCommand implements Callable<Integer> {
  @Parameters(paramLabel = "FILE", arity = "0..1", description = "A CSV file with a header.")
  private @Nullable Path file;

  @Option(
      names = "--from",
      paramLabel = "JDBC_URL",
      description = "The database of Kamailio or OpenSIPS.")
  private @Nullable String url;

  @Option(names = "--from-user", paramLabel = "NAME", description = "That database's user.")
  private String user = "";

  @Option(
      names = "--from-password-stdin",
      description = "Read that user's password from standard input.")
  private boolean passwordOnStdin;

  @Option(names = "--table", paramLabel = "NAME", description = "Default: subscriber.")
  private @Nullable String table;

  @Option(names = "--proxy", paramLabel = "ID", description = "A proxy that preloads them.")
  private List<String> proxies = new ArrayList<>();

  @Mixin private RealmScope realm;

  @Option(names = "--only-realm", description = "Skip the rows of other domains.")
  private boolean onlyRealm;

  @Option(names = "--dry-run", description = "Check and count, and change nothing.")
  private boolean dryRun;

  @Option(names = "--ignore-passwords", description = "Use the hashes of every row.")
  private boolean ignorePasswords;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "The file's, if it is not UTF-8, UTF-16 or Windows-1252.")
  private @Nullable Charset encoding;

  @Option(
      names = "--verbatim",
      description = "Accept values that look as if a spreadsheet had changed them.")
  private boolean verbatim;

  @Override
  public Integer call() throws IOException {
    ImportOptions.OtherRealms others = otherRealms();
    checkUsage(
        proxies.size() <= User.MAX_HOME_PROXIES,
        "Give --proxy at most " + User.MAX_HOME_PROXIES + " times");
    Subscribers source = source();
    withHome(
        home -> {
          var options = new ImportOptions(realm.in(home), others, proxies, ignorePasswords, dryRun);
          out().println(new Import(home, source, options, err()::println).run());
        });
    return 0;
  }

  private ImportOptions.OtherRealms otherRealms() {
    if (realm.isAll(this)) {
      checkUsage(!onlyRealm, "Give either --only-realm or --all-realms");
      return ImportOptions.OtherRealms.IMPORT;
    }
    return onlyRealm ? ImportOptions.OtherRealms.SKIP : ImportOptions.OtherRealms.REFUSE;
  }

  private Subscribers source() throws IOException {
    if (file != null && url == null) {
      if (file.toString().startsWith("jdbc:")) {
        throw wrongUsage("A JDBC URL goes after --from");
      }
      if (!user.isEmpty() || passwordOnStdin || table != null) {
        throw wrongUsage("--from-user, --from-password-stdin and --table need --from");
      }
      return new SubscriberFile(file, encoding, verbatim);
    }
    if (file != null || url == null) {
      throw wrongUsage("Give either FILE or --from JDBC_URL");
    }
    if (encoding != null || verbatim) {
      throw wrongUsage("--encoding and --verbatim are for a file");
    }
    var database =
        new SourceDatabase(new DatabaseAddress(url, user, passwordOnStdin ? readPassword() : ""));
    if (database.hasPasswordInUrl()) {
      err().println("warning: Other users can see arguments. Use --from-password-stdin.");
    }
    return new SubscriberTable(database, table != null ? table : "subscriber");
  }
}
