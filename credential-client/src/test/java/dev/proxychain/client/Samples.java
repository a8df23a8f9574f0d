package dev.proxychain.client;

import dev.proxychain.AccountKey;
import dev.proxychain.client.internal.backup.BackupTerms;
import dev.proxychain.client.internal.backup.BackupWriter;
import dev.proxychain.client.internal.bundle.ProxySecret;
import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.bytes.Fields;
import dev.proxychain.internal.chain.ChainKeys;
import dev.proxychain.internal.chain.ChainTerms;
import dev.proxychain.internal.credential.Demand;
import dev.proxychain.internal.credential.Grant;
import dev.proxychain.internal.digest.DigestHash;
import dev.proxychain.internal.digest.Ha1Set;
import dev.proxychain.internal.digest.Lease;
import dev.proxychain.internal.digest.LeaseStates;
import dev.proxychain.internal.directory.Cidr;
import dev.proxychain.internal.directory.DirectoryEntry;
import dev.proxychain.internal.directory.NumberRange;
import dev.proxychain.internal.directory.Profile;
import dev.proxychain.internal.directory.RealmSettings;
import dev.proxychain.internal.sip.AccountIds;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/**
 * Fixed values for tests. The files under formats/ were written from them by the version of each
 * format that their names give, and are never written again: later versions must go on reading
 * them.
 */
public final class Samples {
  public static final String REALM = "example.com";
  public static final Lease LEASE = new Lease(7, "a".repeat(Lease.PREFIX_LENGTH), 4_000_000_000L);
  public static final Lease BACKUP_LEASE =
      new Lease(-8, "b".repeat(Lease.PREFIX_LENGTH), 4_000_000_000L);
  public static final BackupTerms TERMS =
      new BackupTerms(Instant.parse("2026-01-01T00:00:00Z"), 10, BACKUP_LEASE);
  public static final Demand DEMAND = new Demand(true, null, Set.of(DigestHash.MD5));
  public static final ProxySecret SECRET = new ProxySecret(new byte[ProxySecret.LENGTH]);
  public static final ProxySecret OTHER_SECRET = new ProxySecret(Fields.of("other").sha256());

  public static final String PBX = AccountIds.of("pbx", "acme.example");
  public static final String GATEWAY = AccountIds.of("gateway", "acme.example");
  public static final List<DirectoryEntry> DIRECTORY =
      List.of(
          new DirectoryEntry.Realm(
              new RealmSettings("acme.example", List.of("sip.acme.example"), "US", List.of(REALM))),
          new DirectoryEntry.Numbers(new NumberRange(12025550100L, 12025550199L), PBX),
          new DirectoryEntry.Trunk(
              GATEWAY,
              3,
              new Profile(
                  List.of("tel:+15550100"),
                  List.of(Cidr.parse("2001:db8::/32")),
                  NumberRange.NONE,
                  "sip:[2001:db8::1]")));

  private Samples() {}

  /** Returns a grant for an account of another realm that has a source and a caller id. */
  public static Grant trunkGrant(Lease lease) {
    Grant plain = grant("pbx", 1, lease);
    var profile = new Profile(List.of(), List.of(Cidr.parse("192.0.2.0/24")), 12025550100L, "");
    return new Grant(
        PBX, 1, true, true, profile, plain.chain(), null, plain.states(), plain.origin());
  }

  /** Returns a grant with a chain and MD5 states, which is the same every time. */
  public static Grant grant(String username, long revision, Lease lease, String... aliases) {
    var keys = new ChainKeys(AccountKey.fromPassword(username, REALM, "secret"), username, REALM);
    var terms = new ChainTerms(new Bytes16(lease.id(), revision), 100, 4_000_000_000L);
    Ha1Set ha1 = Ha1Set.fromPassword(username, REALM, "secret");
    return new Grant(
        username,
        revision,
        true,
        true,
        Profile.withAliases(List.of(aliases)),
        keys.issue("east", terms),
        null,
        LeaseStates.compute(ha1, List.of(lease), DEMAND.digest()),
        Grant.Origin.ROAMING);
  }

  /** Writes a backup file in which each user has revision 1. */
  public static Path backup(Path file, BackupTerms terms, String... usernames) throws IOException {
    try (var writer = new BackupWriter(file, SECRET, terms)) {
      for (String username : usernames) {
        writer.add(grant(username, 1, terms.lease()));
      }
      writer.commit();
    }
    return file;
  }

  public static byte[] fixture(String name) throws IOException {
    try (InputStream in = Samples.class.getResourceAsStream("/formats/" + name)) {
      return in.readAllBytes();
    }
  }

  public static Path copyFixture(String name, Path folder) throws IOException {
    return Files.write(folder.resolve(name), fixture(name));
  }
}
