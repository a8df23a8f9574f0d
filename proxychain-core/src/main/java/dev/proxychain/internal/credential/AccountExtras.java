package dev.proxychain.internal.credential;

import dev.proxychain.internal.chain.LiveChain;
import dev.proxychain.internal.chain1.Version1Chain;
import dev.proxychain.internal.directory.Profile;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a {@link CachedAccount} that most accounts lack. Those all share {@link #NONE},
 * which saves 16 bytes for each of millions.
 *
 * @param spare the chain that takes over from the one in use
 * @param borrowed whether one of the chains is from a backup file
 * @param recheckSecond when a failed login last asked the issuer, or 0
 */
record AccountExtras(
    Profile profile,
    @Nullable Version1Chain version1,
    @Nullable LiveChain spare,
    boolean borrowed,
    int recheckSecond) {

  static final AccountExtras NONE = new AccountExtras(Profile.PLAIN, null, null, false, 0);

  static AccountExtras of(Profile profile) {
    return new AccountExtras(profile, null, null, false, 0).shared();
  }

  AccountExtras withVersion1(Version1Chain chain) {
    return new AccountExtras(profile, chain, spare, borrowed, recheckSecond);
  }

  AccountExtras withSpare(@Nullable LiveChain chain) {
    return new AccountExtras(profile, version1, chain, borrowed, recheckSecond).shared();
  }

  AccountExtras withBorrowed(boolean now) {
    return new AccountExtras(profile, version1, spare, now, recheckSecond).shared();
  }

  AccountExtras withRecheck(int second) {
    return new AccountExtras(profile, version1, spare, borrowed, second);
  }

  private AccountExtras shared() {
    return equals(NONE) ? NONE : this;
  }
}
