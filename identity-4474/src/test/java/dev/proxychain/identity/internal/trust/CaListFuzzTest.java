package dev.proxychain.identity.internal.trust;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.identity.testing.TestAdministrator;
import dev.proxychain.testing.FuzzCases;
import dev.proxychain.testing.ManualClock;
import java.security.GeneralSecurityException;
import java.util.List;

class CaListFuzzTest extends FuzzCases {
  private static final TestAdministrator GENUINE =
      new TestAdministrator("https://pa.example", new ManualClock());

  @Override
  protected List<byte[]> seeds() {
    try {
      return List.of(GENUINE.caList(1, List.of()), GENUINE.caList(1, GENUINE.root.chain()));
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }

  @Override
  protected boolean reads(byte[] input) {
    try {
      CaList list = CaList.read(input);
      if (list.isSignedBy(GENUINE.listSigner.certificate())) {
        assertThat(list.roots()).isSubsetOf(GENUINE.root.chain());
        assertThat(list).hasToString("sequence 1");
      }
      return true;
    } catch (GeneralSecurityException refused) {
      return false;
    }
  }
}
