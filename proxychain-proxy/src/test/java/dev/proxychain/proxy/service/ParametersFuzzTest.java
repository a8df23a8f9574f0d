package dev.proxychain.proxy.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.FuzzCases;
import java.util.List;
import java.util.stream.Stream;

class ParametersFuzzTest extends FuzzCases {
  @Override
  protected List<byte[]> seeds() {
    return Stream.of(
            "{'r':{'orig':{'tn':'12025550100'},'dest':{'tn':['911','+1-202']},'iat':1,'a':'A'}}",
            "{'r':{'orig':{'uri':'sip:a@b.example'},'dest':[{'tn':'1'}],'iat':'2','a':['x','y']}}")
        .map(text -> text.replace('\'', '"').getBytes(UTF_8))
        .toList();
  }

  @Override
  protected boolean reads(byte[] input) {
    try {
      Parameters given = Parameters.of(new String(input, UTF_8), "r");
      assertThat(given.party("orig")).isNotEmpty().doesNotContain("\r", "\n");
      assertThat(given.parties("dest")).isNotEmpty();
      assertThat(given.time("iat").getEpochSecond()).isNotNegative();
      assertThat(given.texts("a")).doesNotContainNull();
      return true;
    } catch (ApiError refused) {
      assertThat(refused.code.status).isEqualTo(400);
      return false;
    }
  }
}
