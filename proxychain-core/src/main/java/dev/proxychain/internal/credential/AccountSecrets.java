package dev.proxychain.internal.credential;

import dev.proxychain.AccountKey;
import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.bytes.Fields;
import dev.proxychain.internal.digest.Ha1Kind;
import dev.proxychain.internal.digest.Ha1Set;
import dev.proxychain.internal.directory.Profile;
import dev.proxychain.internal.sip.AccountIds;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An enabled account, as an issuer needs it.
 *
 * @param accountId see {@link AccountIds}
 * @param revision see {@link Grant}
 * @param key null if the account does not allow Proxychain
 * @param ha1 empty if the account does not allow Digest
 */
public record AccountSecrets(
    String accountId, long revision, @Nullable AccountKey key, Ha1Set ha1, Profile profile) {

  public AccountSecrets {
    if (revision == Grant.NO_ACCOUNT) {
      throw new IllegalArgumentException("An account's revision is never 0");
    }
  }

  /** For a store that counts no revisions. The result is a hash of secrets: keep it in-process. */
  public static AccountSecrets withRevisionFromContent(
      String accountId, @Nullable AccountKey key, Ha1Set ha1, List<String> aliases) {
    byte[] absent = new byte[0];
    Fields content = Fields.of("revision").bytes(key == null ? absent : key.toByteArray());
    for (Ha1Kind kind : Ha1Kind.values()) {
      content.bytes(Objects.requireNonNullElse(ha1.get(kind), absent));
    }
    aliases.forEach(content::text);
    return new AccountSecrets(
        accountId, Bytes16.of(content.sha256()).high() | 1, key, ha1, Profile.withAliases(aliases));
  }
}
