package dev.proxychain.server.internal.home;

import dev.proxychain.internal.sip.Realm;
import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.file.OwnerOnly;
import dev.proxychain.server.internal.account.Accounts;
import dev.proxychain.server.internal.account.MasterKey;
import dev.proxychain.server.internal.account.ObservedUse;
import dev.proxychain.server.internal.change.ChangeLog;
import dev.proxychain.server.internal.cluster.Mailbox;
import dev.proxychain.server.internal.database.Database;
import dev.proxychain.server.internal.database.DatabaseAddress;
import dev.proxychain.server.internal.database.Role;
import dev.proxychain.server.internal.number.Numbers;
import dev.proxychain.server.internal.pki.Authority;
import dev.proxychain.server.internal.pki.Certificates;
import dev.proxychain.server.internal.pki.KeyedCertificate;
import dev.proxychain.server.internal.proxy.LeaseStore;
import dev.proxychain.server.internal.proxy.Proxies;
import dev.proxychain.server.internal.realm.Realms;
import dev.proxychain.server.internal.token.TokenStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** An open home folder, which gives access to every store. Thread-safe. */
public final class Home implements AutoCloseable {
  private final Path folder;
  private final HomeFiles files;
  private final Clock clock;
  private final Database database;
  private final Authority authority;
  private final ChangeLog changes;
  private final Accounts accounts;
  private final Realms realms;
  private final Numbers numbers;
  private final Proxies proxies;
  private final LeaseStore leases;
  private final TokenStore tokens;
  private final ObservedUse observedUse;

  private Home(Path folder, HomeFiles files, Database database, Clock clock) {
    this.folder = folder;
    this.files = files;
    this.clock = clock;
    this.database = database;
    authority = new Authority(files.authority(), clock);
    changes = new ChangeLog(database, clock);
    accounts = new Accounts(database, changes, files.key());
    realms = new Realms(files.realm(), database);
    numbers = new Numbers(database);
    proxies = new Proxies(files.realm(), database, authority, files.key());
    leases = new LeaseStore(database, clock);
    tokens = new TokenStore(database, files.key());
    observedUse = new ObservedUse(database);
  }

  /** Starts a deployment: its keys, its CA, this server's certificate and the schema. */
  public static void create(
      Path folder, String realm, List<String> hosts, DatabaseAddress address, Clock clock)
      throws IOException {
    Realm.requireName(realm, "realm");
    Authority authority = Authority.create(clock);
    KeyedCertificate server =
        authority.issueToServer(hosts, Duration.ofDays(Authority.DEFAULT_DAYS));
    var files = new HomeFiles(realm, address, MasterKey.generate(), authority.own(), server);
    install(folder, files, database -> Deployment.create(database, files, clock));
  }

  /** Returns whether {@link #create} or {@link #join} has made a home in the folder. */
  public static boolean existsIn(Path folder) {
    return Files.exists(folder.resolve(HomeFiles.SETTINGS));
  }

  /** Makes the home of one more server from the file that {@link #addServer} wrote. */
  public static void join(Path folder, Path joinFile) throws IOException {
    HomeFiles files = HomeFiles.readJoinFile(joinFile);
    install(folder, files, database -> Deployment.attach(database, files));
  }

  // The keys reach the disk before the database depends on them.
  private static void install(Path folder, HomeFiles files, Consumer<Database> prepare)
      throws IOException {
    HomeFiles.requireAbsent(folder);
    try {
      files.write(folder);
      try (Database database = connect(folder, files, Role.COMMAND)) {
        prepare.accept(database);
      }
    } catch (IOException | RuntimeException e) {
      HomeFiles.delete(folder);
      throw e;
    }
  }

  public static Home open(Path folder, Role role, Clock clock) throws IOException {
    HomeFiles files = HomeFiles.read(folder);
    Database database = connect(folder, files, role);
    try {
      Deployment.attach(database, files);
      return new Home(folder, files, database, clock);
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
  }

  /** Goes on with what H2's file has, although it may lack changes that were acknowledged. */
  public static void acceptDatabase(Path folder) throws IOException {
    Database.accept(HomeFiles.read(folder).database(), folder.resolve(HomeFiles.DATABASE_FOLDER));
  }

  private static Database connect(Path folder, HomeFiles files, Role role) throws IOException {
    return Database.open(files.database(), folder.resolve(HomeFiles.DATABASE_FOLDER), role);
  }

  /** Writes the file from which {@link #join} makes another server's home. */
  public void addServer(List<String> hosts, Duration lifetime, Path joinFile) throws IOException {
    if (files.database().isEmbedded()) {
      throw new Failure(
          "H2 serves one server only. For several, run 'init' with --db and PostgreSQL or MariaDB.");
    }
    OwnerOnly.requireNew(joinFile);
    KeyedCertificate server = authority.issueToServer(hosts, lifetime);
    changes.edit(edit -> edit.audit("server add", String.join(" ", hosts)));
    new HomeFiles(files.realm(), files.database(), files.key(), files.authority(), server)
        .writeJoinFile(joinFile);
  }

  /** Replaces this server's certificate, with one for the same hosts if none are given. */
  public void renewServer(List<String> hosts, Duration lifetime) throws IOException {
    List<String> names =
        hosts.isEmpty() ? Certificates.hosts(serverCertificate().certificate()) : hosts;
    KeyedCertificate server = authority.issueToServer(names, lifetime);
    changes.edit(edit -> edit.audit("server renew", String.join(" ", names)));
    Path file = folder.resolve(HomeFiles.SERVER_CERTIFICATE);
    OwnerOnly.write(file, server.toPem());
    // Renewed by root, it must still be readable by the user that the server runs as.
    UserPrincipal owner = Files.getOwner(folder.resolve(HomeFiles.AUTHORITY));
    if (!owner.equals(Files.getOwner(file))) {
      Files.setOwner(file, owner);
    }
  }

  /** Reads the certificate from its file, which another process may have renewed. */
  public KeyedCertificate serverCertificate() throws IOException {
    return KeyedCertificate.read(folder.resolve(HomeFiles.SERVER_CERTIFICATE));
  }

  public X509Certificate authorityCertificate() {
    return files.authority().certificate();
  }

  /** Returns the name of the default realm. */
  public String realm() {
    return files.realm();
  }

  public Clock clock() {
    return clock;
  }

  public Database database() {
    return database;
  }

  public ChangeLog changes() {
    return changes;
  }

  public Accounts accounts() {
    return accounts;
  }

  public Realms realms() {
    return realms;
  }

  public Numbers numbers() {
    return numbers;
  }

  public Proxies proxies() {
    return proxies;
  }

  public LeaseStore leases() {
    return leases;
  }

  public TokenStore tokens() {
    return tokens;
  }

  public Mailbox mailbox() {
    return new Mailbox(database, files.key(), clock);
  }

  public ObservedUse observedUse() {
    return observedUse;
  }

  @Override
  public void close() {
    database.close();
  }
}
