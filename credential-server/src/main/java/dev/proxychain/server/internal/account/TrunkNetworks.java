package dev.proxychain.server.internal.account;

import dev.proxychain.internal.directory.Cidr;
import dev.proxychain.internal.directory.Profile;
import dev.proxychain.server.internal.change.Change;
import dev.proxychain.server.internal.change.Edit;
import dev.proxychain.server.internal.database.Sql;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The index of the networks by which accounts with no secret are known. None overlap. */
public final class TrunkNetworks {
  /** A source that overlaps one of this other account. */
  public record Overlap(Cidr source, String accountId) {}

  private TrunkNetworks() {}

  /** Looks for a source that is taken, and keeps others from taking any until the edit ends. */
  public static Optional<Overlap> overlapOf(Edit edit, User user) {
    edit.lock(Edit.Lock.OWNERS);
    for (Cidr source : Sources.outermost(user.profile().sources())) {
      // The account's own rows may come first, so the limit allows for as many as it can have.
      List<Map.Entry<String, String>> next =
          edit.sql()
              .list(
                  "SELECT first_address, username FROM pc_trunk_networks LEFT JOIN pc_accounts ON id = account_id"
                      + " WHERE last_address >= ? ORDER BY last_address LIMIT ?",
                  row -> Map.entry(row.getString(1), row.getString(2)),
                  hex(source.first()),
                  Profile.MAX_SOURCES + 1);
      for (Map.Entry<String, String> row : next) {
        if (row.getKey().compareTo(hex(source.last())) <= 0
            && !row.getValue().equals(user.accountId())) {
          return Optional.of(new Overlap(source, row.getValue()));
        }
      }
    }
    return Optional.empty();
  }

  /** Indexes an account that has its row, if it is known by address. */
  static void insert(Edit edit, User user) {
    if (user.secrets().isNone()) {
      long id =
          edit.sql().number("SELECT id FROM pc_accounts WHERE username = ?", user.accountId());
      List<Cidr> networks = Sources.outermost(user.profile().sources());
      edit.sql()
          .updateEach(
              "INSERT INTO pc_trunk_networks (account_id, place, first_address, last_address) VALUES (?, ?, ?, ?)",
              networks,
              network ->
                  Sql.values(
                      id, networks.indexOf(network), hex(network.first()), hex(network.last())));
      edit.announce(Change.Kind.TRUNK, user.accountId());
    }
  }

  static void delete(Edit edit, StoredAccount account) {
    if (account.isKnownByAddress()) {
      edit.sql().update("DELETE FROM pc_trunk_networks WHERE account_id = ?", account.id());
      edit.announce(Change.Kind.TRUNK, account.accountId());
    }
  }

  private static String hex(BigInteger position) {
    return "%033x".formatted(position);
  }
}
