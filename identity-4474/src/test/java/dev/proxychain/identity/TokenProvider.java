package dev.proxychain.identity;

import dev.proxychain.identity.internal.signature.Signatures;
import java.security.InvalidKeyException;
import java.security.NoSuchAlgorithmException;
import java.security.PrivateKey;
import java.security.Provider;
import java.security.PublicKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.SignatureSpi;

/** Behaves as an HSM's provider does: it signs for a handle that reveals nothing of the key. */
final class TokenProvider extends Provider {
  final PrivateKey handle =
      new PrivateKey() {
        @Override
        public String getAlgorithm() {
          return "EC";
        }

        @Override
        public String getFormat() {
          return null;
        }

        @Override
        public byte[] getEncoded() {
          return null;
        }
      };

  TokenProvider(PrivateKey inside) {
    super("Token", "1", "Keeps its key to itself");
    putService(
        new Service(this, "Signature", "SHA256withECDSA", Engine.class.getName(), null, null) {
          @Override
          public Object newInstance(Object parameter) throws NoSuchAlgorithmException {
            return new Engine(inside);
          }
        });
  }

  private final class Engine extends SignatureSpi {
    private final Signature real;
    private final PrivateKey inside;

    Engine(PrivateKey inside) throws NoSuchAlgorithmException {
      this.real = Signature.getInstance("SHA256withECDSA", Signatures.BOUNCY_CASTLE);
      this.inside = inside;
    }

    @Override
    protected void engineInitSign(PrivateKey key) throws InvalidKeyException {
      real.initSign(key == handle ? inside : null);
    }

    @Override
    protected void engineInitVerify(PublicKey key) throws InvalidKeyException {
      real.initVerify(key);
    }

    @Override
    protected void engineUpdate(byte b) throws SignatureException {
      real.update(b);
    }

    @Override
    protected void engineUpdate(byte[] bytes, int offset, int length) throws SignatureException {
      real.update(bytes, offset, length);
    }

    @Override
    protected byte[] engineSign() throws SignatureException {
      return real.sign();
    }

    @Override
    protected boolean engineVerify(byte[] signature) throws SignatureException {
      return real.verify(signature);
    }

    @Override
    @Deprecated
    protected void engineSetParameter(String name, Object value) {
      throw new UnsupportedOperationException();
    }

    @Override
    @Deprecated
    protected Object engineGetParameter(String name) {
      throw new UnsupportedOperationException();
    }
  }
}
