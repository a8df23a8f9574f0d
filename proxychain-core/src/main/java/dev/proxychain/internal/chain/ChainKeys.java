package dev.proxychain.internal.chain;

import dev.proxychain.AccountKey;
import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.bytes.Fields;

/** What the issuer and the user agent each derive from the account key. */
public final class ChainKeys {
  private final byte[] accountKey;
  private final String username;
  private final String realm;

  public ChainKeys(AccountKey accountKey, String username, String realm) {
    this.accountKey = accountKey.toByteArray();
    this.username = username;
    this.realm = realm;
  }

  /** Returns {@code kH}. */
  public Bytes16 helloKey() {
    return Fields.of("pc2 hello").text(username).text(realm).mac(accountKey);
  }

  /** Returns {@code tkP}. */
  public Bytes16 sessionKey(String proxy, ChainTerms terms) {
    return derive("pc2 session", proxy, terms);
  }

  /** Returns {@code x[0]}. */
  public Bytes16 root(String proxy, ChainTerms terms) {
    return derive("pc2 chain", proxy, terms);
  }

  public ChainCredential issue(String proxy, ChainTerms terms) {
    Bytes16 anchor = HashChain.walk(terms.nda(), root(proxy, terms), 0, terms.length());
    return new ChainCredential(terms, anchor, sessionKey(proxy, terms), helloKey());
  }

  private Bytes16 derive(String label, String proxy, ChainTerms terms) {
    return Fields.of(label)
        .text(username)
        .text(realm)
        .text(proxy)
        .bytes(terms.nda())
        .number(terms.length())
        .number(terms.expiry())
        .mac(accountKey);
  }
}
