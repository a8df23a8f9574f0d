package dev.proxychain.proxy.cluster;

import dev.proxychain.client.internal.binary.Input;
import dev.proxychain.client.internal.binary.Output;
import dev.proxychain.internal.bytes.Fields;
import java.util.List;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.bouncycastle.crypto.signers.Ed25519Signer;

/**
 * One entry of a proxy's log. Its signature covers the log and its place there, so that it cannot
 * be moved.
 *
 * @param records bindings, of as many addresses as had changed
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Entry(Kind kind, long atMillis, byte[] records) {
  /** The one field of an entry in its stream. */
  static final String FIELD = "entry";

  private static final List<Kind> KINDS = List.of(Kind.values());

  /** What an entry says besides its records. The order is part of the format. */
  enum Kind {
    /** Only that the proxy is still there. */
    CHANGES,
    /** The log now has every binding, so that what came from earlier logs is void. */
    COMPLETE,
    /** The proxy is about to stop. */
    LEAVING
  }

  /** Returns the stream's id for the entry at this place, which counts from 1. */
  static String idAt(long place) {
    return "1-" + place;
  }

  byte[] signed(long log, String id, Ed25519PrivateKeyParameters key) {
    byte[] content =
        new Output().u8(KINDS.indexOf(kind)).number(atMillis).bytes(records).toByteArray();
    var signer = new Ed25519Signer();
    signer.init(true, key);
    feed(signer, log, id, content);
    return new Output().bytes(content).bytes(signer.generateSignature()).toByteArray();
  }

  /**
   * Reads the entry at this id of a card's log.
   *
   * @throws IllegalArgumentException if that proxy did not write it there
   */
  static Entry open(byte[] signed, Card card, String id) {
    var outer = new Input(signed);
    byte[] content = outer.bytes();
    var signer = new Ed25519Signer();
    signer.init(false, card.logKey());
    feed(signer, card.log(), id, content);
    Input.require(signer.verifySignature(outer.bytes()), "its signature is wrong");
    outer.end();
    var in = new Input(content);
    return new Entry(in.choice(KINDS), in.number(), in.bytes());
  }

  private static void feed(Ed25519Signer signer, long log, String id, byte[] content) {
    byte[] hash = Fields.of("cluster entry").eightBytes(log).text(id).bytes(content).sha256();
    signer.update(hash, 0, hash.length);
  }
}
