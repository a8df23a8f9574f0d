package dev.proxychain.client.internal.binary;

import dev.proxychain.internal.chain.ChainCredential;
import dev.proxychain.internal.chain.ChainTerms;
import dev.proxychain.internal.chain1.Version1Credential;
import dev.proxychain.internal.chain1.Version1Hash;
import dev.proxychain.internal.credential.Grant;
import dev.proxychain.internal.digest.Lease;
import dev.proxychain.internal.digest.LeaseStates;
import dev.proxychain.internal.directory.CallLimits;
import dev.proxychain.internal.directory.Cidr;
import dev.proxychain.internal.directory.Profile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Grants and leases as bytes. */
public final class CredentialFormat {
  /** The most aliases that a grant can carry. */
  public static final int MAX_ALIASES = 4096;

  /** The hashes of version 1, each at the position that is its code. */
  public static final List<Version1Hash> VERSION_1_HASHES =
      List.of(Version1Hash.MD5, Version1Hash.SHA_1);

  // Added to a profile's number of sources, if limits follow it.
  private static final int WITH_LIMITS = 128;

  private CredentialFormat() {}

  public static void writeLease(Output out, Lease lease) {
    out.i32(lease.id()).text(lease.prefix()).number(lease.expiry());
  }

  public static Lease readLease(Input in) {
    return new Lease(in.i32(), in.text(), in.number());
  }

  public static void writeGrant(Output out, Grant grant) {
    writeAccount(out, grant);
    out.bytes(grant.states().packed());
  }

  /** Writes a grant whose states are all of one lease, and leaves out that lease's id. */
  public static void writeBackupGrant(Output out, Grant grant, Lease lease) {
    byte[] states = LeaseStates.EMPTY.merge(grant.states(), List.of(lease)).packed();
    Input.require(
        states.length == grant.states().packed().length, "a grant has states of another lease");
    writeAccount(out, grant);
    out.bytes(Arrays.copyOfRange(states, Math.min(Integer.BYTES, states.length), states.length));
  }

  public static Grant readGrant(Input in) {
    return read(in, null);
  }

  public static Grant readBackupGrant(Input in, Lease lease) {
    return read(in, lease);
  }

  private static void writeAccount(Output out, Grant grant) {
    ChainCredential chain = grant.chain();
    Version1Credential version1 = grant.version1();
    Profile profile = grant.profile();
    boolean hasAliases = !profile.aliases().isEmpty();
    out.text(grant.accountId()).i64(grant.revision());
    out.flags(
        grant.allowsChain(),
        grant.allowsDigest(),
        grant.origin() == Grant.Origin.HOME,
        hasAliases,
        chain != null,
        version1 != null,
        !profile.hasOnlyAliases(),
        grant.origin() == Grant.Origin.WITHHELD);
    if (hasAliases) {
      out.list(profile.aliases(), Output::text);
    }
    if (!profile.hasOnlyAliases()) {
      writeTrunkProfile(out, profile);
    }
    if (chain != null) {
      ChainTerms terms = chain.terms();
      out.bytes16(terms.nda()).number(terms.length()).number(terms.expiry());
      out.bytes16(chain.anchor()).bytes16(chain.sessionKey()).bytes16(chain.helloKey());
    }
    if (version1 != null) {
      out.u8(VERSION_1_HASHES.indexOf(version1.hash()));
      out.bytes(version1.anchor()).number(version1.length());
      out.bytes16(version1.nda()).bytes16(version1.ndp()).bytes(version1.sessionKey());
    }
  }

  private static Grant read(Input in, @Nullable Lease backupLease) {
    String accountId = in.name();
    long revision = in.i64();
    boolean[] flags = in.flags(8);
    boolean allowsChain = flags[0];
    boolean allowsDigest = flags[1];
    Grant.Origin origin =
        flags[2] ? Grant.Origin.HOME : flags[7] ? Grant.Origin.WITHHELD : Grant.Origin.ROAMING;
    List<String> aliases = flags[3] ? in.list(MAX_ALIASES, Input::text) : List.of();
    Profile profile = flags[6] ? readTrunkProfile(in, aliases) : Profile.withAliases(aliases);
    ChainCredential chain = flags[4] ? readChain(in) : null;
    Version1Credential version1 = flags[5] ? readVersion1(in) : null;
    byte[] states = in.bytes();
    if (backupLease != null && states.length > 0) {
      states = new Output().i32(backupLease.id()).raw(states).toByteArray();
    }
    Input.require(
        revision != Grant.NO_ACCOUNT || !(allowsChain || allowsDigest),
        "a grant allows a scheme to no account");
    return new Grant(
        accountId,
        revision,
        allowsChain,
        allowsDigest,
        profile,
        chain,
        version1,
        LeaseStates.unpack(states),
        backupLease != null ? Grant.Origin.BACKUP : origin);
  }

  /** Writes all but the aliases. */
  static void writeTrunkProfile(Output out, Profile profile) {
    boolean hasLimits = !profile.limits().equals(CallLimits.NONE);
    out.u8(profile.sources().size() + (hasLimits ? WITH_LIMITS : 0));
    profile.sources().forEach(network -> out.text(network.text()));
    out.number(profile.callerId()).text(profile.contact());
    if (hasLimits) {
      writeLimits(out, profile.limits());
    }
  }

  static Profile readTrunkProfile(Input in, List<String> aliases) {
    int first = in.u8();
    int count = first % WITH_LIMITS;
    Input.require(count <= Profile.MAX_SOURCES, "a profile has too many sources");
    List<Cidr> sources = new ArrayList<>();
    while (sources.size() < count) {
      sources.add(Cidr.parse(in.text()));
    }
    return new Profile(
        aliases,
        sources,
        in.number(),
        in.text(),
        first >= WITH_LIMITS ? readLimits(in) : CallLimits.NONE);
  }

  static void writeLimits(Output out, CallLimits limits) {
    out.number(limits.maxCalls() + 1L).number(limits.callsPerMinute() + 1L);
  }

  static CallLimits readLimits(Input in) {
    return new CallLimits(readLimit(in), readLimit(in));
  }

  private static int readLimit(Input in) {
    long limit = in.number() - 1;
    Input.require(limit <= CallLimits.UNLIMITED, "a limit is too large");
    return (int) limit;
  }

  private static ChainCredential readChain(Input in) {
    var terms = new ChainTerms(in.bytes16(), in.numberUpTo(ChainTerms.MAX_LENGTH), in.number());
    return new ChainCredential(terms, in.bytes16(), in.bytes16(), in.bytes16());
  }

  private static Version1Credential readVersion1(Input in) {
    return new Version1Credential(
        in.choice(VERSION_1_HASHES),
        in.bytes(),
        in.numberUpTo(ChainTerms.MAX_LENGTH),
        in.bytes16(),
        in.bytes16(),
        in.bytes());
  }
}
