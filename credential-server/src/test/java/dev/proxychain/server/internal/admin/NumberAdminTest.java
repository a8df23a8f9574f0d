package dev.proxychain.server.internal.admin;

import static dev.proxychain.server.internal.change.Refusal.Kind.CONFLICT;
import static dev.proxychain.server.internal.change.Refusal.Kind.INVALID;
import static dev.proxychain.server.internal.change.Refusal.Kind.NOT_FOUND;
import static dev.proxychain.server.testing.TestServer.REALM;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.internal.directory.NumberRange;
import dev.proxychain.server.internal.change.Edit;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class NumberAdminTest extends AdminFixture {
  private long add(String realm, String... ranges) {
    return admin.numbers().add(realm, "100", List.of(ranges));
  }

  private long remove(String realm, String... ranges) {
    return admin.numbers().remove(realm, "100", List.of(ranges));
  }

  private List<String> owned(String realm) {
    return all(page -> admin.numbers().list(realm, "100", page)).stream()
        .map(NumberRange::toString)
        .toList();
  }

  @Test
  void rangesJoinAndSplit() {
    assertThat(add(ACME, "+15550100..+15550199", "+15550150", "+999999999999999")).isEqualTo(101);
    assertThat(announcedBy(() -> assertThat(add(ACME, "+15550120")).isZero())).isEmpty();
    assertThat(add(ACME, "+15550090..+15550100")).isEqualTo(10);
    assertThat(announcedBy(() -> assertThat(remove(ACME, "+15550110..+15550119")).isEqualTo(10)))
        .containsExactly("NUMBERS +15550090", "NUMBERS +15550120", "ACCOUNT 100@" + ACME);
    assertThat(owned(ACME))
        .containsExactly("+15550090..+15550109", "+15550120..+15550199", "+999999999999999");
    for (String search : List.of("+15550133", "0199")) {
      assertThat(admin.numbers().list(ACME, "100", new PageRequest("", 5, search)).items())
          .containsExactly(new NumberRange(15550120, 15550199));
    }

    assertRefused(
        () -> remove(ACME, "+15550090", "+15550115"),
        NOT_FOUND,
        "numbers",
        "does not own +15550115");
    assertRefused(() -> remove(ZETA, "+15550090"), NOT_FOUND, "numbers", "does not own");
    assertRefused(() -> add(ACME, "+1", "5550100"), INVALID, "numbers", "item 2");
    assertRefused(() -> add(ACME, "+99..+100"), INVALID, "numbers", "as many digits");
    assertThat(owned(ACME)).hasSize(3).startsWith("+15550090..+15550109");
  }

  @Test
  void numberHasOneOwnerAcrossRealms() throws Exception {
    add(ACME, "+15550100..+15550199");
    for (String taken : List.of("+15550100", "+15550199..+15550300", "+15550000..+15559999")) {
      assertRefused(() -> add(ZETA, "+1", taken), CONFLICT, "numbers", "belongs to 100@" + ACME);
    }
    assertThat(owned(ZETA)).isEmpty();
    var tenant = new Admin(home, new Actor("tenant", ZETA));
    assertRefused(
        () -> tenant.numbers().add(ZETA, "100", List.of("+15550150")),
        CONFLICT,
        "numbers",
        "+15550150 belongs to an account of another realm");
    assertRefused(
        () -> admin.users().patch(ZETA, "100", new UserFields().callerId("+15550150"), null),
        CONFLICT,
        "callerId",
        "belongs to");
    admin.users().create(ACME, "101", password().callerId("+15550150"));
    assertThat(add(ZETA, "+15550099", "+15550200")).isEqualTo(2);

    // No two start at one number, so the table's key refuses none of them.
    for (int round = 10; round < 20; round++) {
      String prefix = "+44" + round;
      assertThat(
              winnersOf(
                  () -> add(ACME, prefix + "00.." + prefix + "50"),
                  () -> add(ZETA, prefix + "50.." + prefix + "99"),
                  () ->
                      admin
                          .numbers()
                          .add(REALM, "alice", List.of(prefix + "40.." + prefix + "60"))))
          .isOne();
    }

    admin.users().remove(ACME, "100", null);
    assertThat(add(ZETA, "+15550150")).isOne();
  }

  @Test
  void manyNumbersAreOneChange() {
    int count = Edit.MAX_DIRECTORY_NAMES + 500;
    String[] even =
        LongStream.range(0, count).mapToObj(i -> "+" + (15550000 + 2 * i)).toArray(String[]::new);
    String[] odd =
        LongStream.range(0, count).mapToObj(i -> "+" + (15550001 + 2 * i)).toArray(String[]::new);
    assertThat(announcedBy(() -> add(ACME, even))).containsExactly("DIRECTORY");
    assertThat(owned(ACME)).containsExactly(even);
    assertThat(add(ZETA, odd)).isEqualTo(count);

    odd[count - 1] = even[count - 1];
    assertRefused(() -> add(ZETA, odd), CONFLICT, "numbers", even[count - 1]);
    assertThat(remove(ACME, "+15550000..+15559999")).isEqualTo(count);
    assertThat(announcedBy(() -> admin.users().remove(ZETA, "100", null)))
        .containsExactly("DIRECTORY", "ACCOUNT 100@" + ZETA);
    assertThat(home.numbers().page(0, 10)).isEmpty();
  }
}
