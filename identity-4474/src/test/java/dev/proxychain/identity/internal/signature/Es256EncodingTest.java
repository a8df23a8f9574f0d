package dev.proxychain.identity.internal.signature;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.List;
import org.bouncycastle.crypto.signers.PlainDSAEncoding;
import org.junit.jupiter.api.Test;

class Es256EncodingTest {
  @Test
  void integersOfEveryLengthSurviveTheRoundTrip() throws Exception {
    List<Integer> topBits = List.of(0, 7, 239, 246, 247, 254, 255);
    for (int r : topBits) {
      for (int s : topBits) {
        byte[] plain =
            PlainDSAEncoding.INSTANCE.encode(
                KeyRules.P256_ORDER, BigInteger.ONE.setBit(r), BigInteger.TWO.setBit(s));
        assertThat(Es256Encoding.fromDer(Es256Encoding.toDer(plain))).isEqualTo(plain);
      }
    }
  }
}
