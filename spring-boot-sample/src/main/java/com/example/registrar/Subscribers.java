package com.example.registrar;

import static dev.proxychain.DigestAlgorithm.MD5;

import dev.proxychain.Account;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The application's own users. The columns are those of Kamailio's table. */
@Repository
class Subscribers {
  private final JdbcClient jdbc;
  private final String realm;

  Subscribers(JdbcClient jdbc, SipSettings sip) {
    this.jdbc = jdbc;
    this.realm = sip.realm();
  }

  Optional<Account> find(String username) {
    return jdbc.sql("SELECT ha1, ha1b FROM subscriber WHERE username = ? AND domain = ?")
        .params(username, realm)
        .query(
            (row, number) ->
                Account.withHa1(MD5, row.getString("ha1")).andHa1b(MD5, row.getString("ha1b")))
        .optional();
  }
}
