package dev.proxychain.server.internal.journal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.proxychain.runtime.Failure;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The journal's first bytes. They lie in one sector, so writing them is the commit of a change.
 *
 * @param position counts the commits; H2's file holds the same number
 * @param length where the committed entries end
 * @param baseLength where the entries of the last rewrite end
 * @param digest of the rows that the entries leave
 * @param fileChecksum of H2's file, in the state {@code CLOSED}
 */
public record Header(
    long position, long length, long baseLength, long digest, State state, long fileChecksum) {

  /** What H2 was last known to be doing. The ordinals are stored. */
  public enum State {
    CLOSED,
    /** Its file is open, and has every commit and no part of any other transaction. */
    IDLE,
    /** Its file may hold a part of a transaction, and is not to be used again. */
    WRITING,
    /** Its file could not be read. */
    DAMAGED
  }

  static final int BYTES = 64;

  private static final byte[] SIGNATURE = "PCJOURNL".getBytes(US_ASCII);
  private static final int VERSION = 1;
  private static final int CRC_AT = BYTES - Integer.BYTES;

  Header in(State next, long checksum) {
    return new Header(position, length, baseLength, digest, next, checksum);
  }

  @SuppressWarnings("EnumOrdinal")
  ByteBuffer encode() {
    ByteBuffer out = ByteBuffer.allocate(BYTES).put(SIGNATURE).putInt(VERSION);
    out.putLong(position).putLong(length).putLong(baseLength).putLong(digest);
    out.putInt(state.ordinal()).putLong(fileChecksum);
    return out.putInt(CRC_AT, EntryWriter.crc(out.array(), CRC_AT)).clear();
  }

  static Header decode(byte[] bytes) throws DamagedJournalException {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    if (bytes.length < BYTES
        || !Arrays.equals(SIGNATURE, Arrays.copyOf(bytes, SIGNATURE.length))
        || in.getInt(CRC_AT) != EntryWriter.crc(bytes, CRC_AT)) {
      throw new DamagedJournalException("has a damaged header");
    }
    int version = in.position(SIGNATURE.length).getInt();
    if (version != VERSION) {
      throw new Failure(
          "The journal has format %d, and this server reads %d. Upgrade it."
              .formatted(version, VERSION));
    }
    long position = in.getLong();
    long length = in.getLong();
    long baseLength = in.getLong();
    long digest = in.getLong();
    int state = in.getInt();
    if (length < BYTES || state < 0 || state >= State.values().length) {
      throw new DamagedJournalException("has a malformed header");
    }
    return new Header(position, length, baseLength, digest, State.values()[state], in.getLong());
  }
}
