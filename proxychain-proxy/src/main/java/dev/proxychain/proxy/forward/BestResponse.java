package dev.proxychain.proxy.jain;

import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.jainsip.internal.Messages;
import gov.nist.javax.sip.message.SIPResponse;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** Chooses among the failures of a request's branches (RFC 3261 section 16.7, steps 6 and 7). */
final class BestResponse {
  private static final Set<Integer> WORTH_A_RETRY = Set.of(401, 407, 415, 420, 484);
  // These say only that a branch was not reached, which is less than any phone's own answer says.
  private static final Set<Integer> UNREACHED = Set.of(408, 430, 480, 482);

  private BestResponse() {}

  static SIPResponse of(List<SIPResponse> failures) {
    List<SIPResponse> ranked =
        failures.stream().sorted(Comparator.comparingInt(BestResponse::rank)).toList();
    SIPResponse best = ranked.get(0);
    if (isChallenge(best)) {
      for (SIPResponse other : ranked.subList(1, ranked.size())) {
        if (isChallenge(other)) {
          Messages.headers(other, AuthHeader.WWW_AUTHENTICATE).forEach(best::addHeader);
          Messages.headers(other, AuthHeader.PROXY_AUTHENTICATE).forEach(best::addHeader);
        }
      }
    }
    return best;
  }

  private static boolean isChallenge(SIPResponse response) {
    return response.getStatusCode() == 401 || response.getStatusCode() == 407;
  }

  private static int rank(SIPResponse response) {
    int status = response.getStatusCode();
    if (status >= 600) {
      return 0;
    }
    int withinClass = WORTH_A_RETRY.contains(status) ? 0 : UNREACHED.contains(status) ? 2 : 1;
    return status / 100 * 10 + withinClass;
  }
}
