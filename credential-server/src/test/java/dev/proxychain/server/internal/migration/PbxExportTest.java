package dev.proxychain.server.internal.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.internal.digest.Ha1Kind;
import dev.proxychain.server.internal.account.User;
import dev.proxychain.server.testing.Outcome;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The exports of other products, and files that only look like CSV. */
class PbxExportTest extends ImportFixture {
  private static final String PS_AUTHS =
      "id,auth_type,nonce_lifetime,md5_cred,password,realm,username\n";

  @Test
  void asteriskSaysWhichSecretCounts() throws Exception {
    String current = ha1("MD5", "101", "current");
    String rows =
        "a,md5,NULL,%s,old,example.com,101\nb,userpass,NULL,%1$s,new,*,102\n".formatted(current);

    Outcome outcome = importText(PS_AUTHS + rows);

    assertThat(outcome.done()).contains("2 added");
    assertThat(outcome.err()).contains("note: These columns were not used: id, nonce_lifetime.");
    assertThat(HexFormat.of().formatHex(stored().get(0).secrets().ha1().get(Ha1Kind.MD5)))
        .isEqualTo(current);
    assertThat(stored().get(1)).isEqualTo(user("102", "new"));
    importText(PS_AUTHS + "c,userpass,NULL," + current + ",,,103")
        .failed(1, "there is no password");
    importText(PS_AUTHS + "c,google_oauth,NULL,NULL,x,,103").failed(1, "auth_type is not");
    assertThat(importText(PS_AUTHS + "a,md5,NULL," + current + ",,,101").err())
        .contains("and no realm");
  }

  @Test
  void loginAtACarrierIsNoLocalAccount() throws IOException {
    String rows =
        PS_AUTHS
            + "a,userpass,NULL,NULL,one,example.com,101\nout,userpass,NULL,NULL,two,carrier.example.net,trunk\n";

    importText(rows)
        .failed(1, "line 3: The realm carrier.example.net is not the realm example.com");
    importText(rows, "--only-realm").done();

    assertThat(stored()).containsExactly(user("101", "one"));
  }

  @Test
  void freePbxHasThePhonesPasswordInSecret() throws IOException {
    Outcome outcome =
        importText(
            "extension,password,name,tech,md5_cred,secret\n101,1234,Desk,pjsip,,one\n102,,Voicemail,virtual,,\n");

    outcome.done();
    assertThat(stored()).containsExactly(user("101", "one"));
    assertThat(outcome.err()).contains("not used: password, name.", "were skipped: 1.");
  }

  @Test
  void threeCxLogsInByIdAndIsCalledByNumber() throws IOException {
    Outcome outcome =
        importText(
            "Number,FirstName,AuthID,AuthPassword,Disabled\n101,Desk,Xy7,one,0\n102,Hall,102,two,1\n");

    outcome.done();
    assertThat(stored())
        .containsExactlyInAnyOrder(
            user("Xy7", "one").withAliases(List.of("sip:101@example.com")),
            disabled(user("102", "two")));
    assertThat(outcome.err()).doesNotContain("warning");
  }

  @Test
  void importDisablesAnAccountAndNeverEnablesOne() throws IOException {
    importText("username,password\nann,a\n").done();

    importText("username,password,enabled\nann,a,No\n").done();
    importText("username,password,disabled\nann,a,false\n").done();

    assertThat(stored()).extracting(User::enabled).containsExactly(false);
    importText("username,password,disabled\nann,a,maybe\n").failed(1, "disabled takes 1 or 0");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT INTO t (id, username, password, type)\nVALUES ('1', '101', 'hush', 'x');",
        "insert ignore into `t` (`id`, `username`, `password`, `type`) values\n(1, '101', 'hush', 'x');",
        "-- MariaDB dump 10.19\n",
        "SET x = 0;\nCREATE TABLE t (\n  username, password\n);",
        "COPY t (id, username, password, type) FROM stdin;\n1\t101\thush\tx\n"
      })
  void sqlDumpIsRefusedAsSuch(String dump) throws IOException {
    Outcome outcome = importText(dump);

    outcome.failed(1, "SQL dump");
    assertThat(outcome.err()).contains("--from").doesNotContain("hush");
  }

  @ParameterizedTest
  @ValueSource(strings = {"'username','password'\n'101','hush'", "(username,password)\n(101,hush)"})
  void otherNotationsMakeNoAccountsWithTheirPunctuation(String text) throws IOException {
    importText(text).failed(1, "may not be CSV");
  }

  @Test
  void titleMayHaveAComma() throws IOException {
    importText("Subscribers, March\nusername,password\nann,a\n").done();

    assertThat(stored()).containsExactly(user("ann", "a"));
  }

  @Test
  void capitalLetterInANameIsWarnedOf() throws IOException {
    assertThat(importText("username,password\nann,a\nZoe,b\n").err())
        .contains("warning: line 3 has a capital letter");
  }
}
