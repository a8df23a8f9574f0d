package dev.proxychain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.SecurityMechanism;
import dev.proxychain.testing.FuzzCases;
import java.util.List;
import java.util.stream.Stream;

/** An input is the value of Security-Server. Whatever is read must match its own mirror. */
class SecurityMechanismFuzzTest extends FuzzCases {
  @Override
  protected List<byte[]> seeds() {
    return Stream.of(
            "tls;q=0.2,digest;q=0.1;d-alg=MD5;d-qop=auth;d-ver=\"0123456789abcdef\"",
            "ipsec-ike ; q=1.0 ; flag, other;note=\"a, \\\"b\\\"; c\"")
        .map(seed -> seed.getBytes(UTF_8))
        .toList();
  }

  @Override
  protected boolean reads(byte[] input) {
    List<SecurityMechanism> list;
    try {
      list = SecurityMechanism.parse(List.of(new String(input, UTF_8)));
    } catch (MalformedException e) {
      return false;
    }
    String mirror = list.stream().map(SecurityMechanism::toString).collect(joining(","));
    assertThat(mirror).doesNotContain("\r", "\n");
    assertThat(list).allMatch(one -> one.preference() >= 0 && one.preference() <= 1);
    try {
      assertThat(SecurityMechanism.match(list, SecurityMechanism.parse(List.of(mirror)))).isTrue();
    } catch (MalformedException e) {
      throw new AssertionError("The mirror is unreadable", e);
    }
    return true;
  }
}
