package dev.proxychain.proxy.service;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.gson.JsonObject;
import dev.proxychain.Header;
import dev.proxychain.identity.Attestation;
import dev.proxychain.identity.IdentityFailure;
import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.IdentityHeaders;
import dev.proxychain.identity.IdentityVerdict;
import dev.proxychain.identity.Origination;
import dev.proxychain.identity.Passport;
import dev.proxychain.identity.SigningResult;
import dev.proxychain.identity.VerifiedIdentity;
import dev.proxychain.internal.sip.Syntax;
import dev.proxychain.proxy.service.ApiError.Code;
import dev.proxychain.proxy.transport.HttpHandler;
import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code /stir/v1/signing} and {@code /stir/v1/verification}. */
final class HttpApi implements HttpHandler {
  private static final String SIGNING = "/stir/v1/signing";
  private static final String VERIFICATION = "/stir/v1/verification";

  private static final String JSON = "application/json";
  private static final Pattern JSON_TYPE = Pattern.compile("(?i)application/json\\s*(;.*)?");
  private static final Pattern TAKES_JSON = Pattern.compile("(?i)application/(json|\\*)|\\*/\\*");
  private static final String REQUEST_ID = "X-RequestID";
  private static final Duration FRESHNESS = Duration.ofSeconds(60);
  private static final int MAX_ORIGID_LENGTH = 128;

  private final ServiceState state;
  private final List<ApiForm> spoken;

  HttpApi(ServiceState state, List<ApiForm> spoken) {
    this.state = state;
    this.spoken = spoken;
  }

  @Override
  public boolean knows(InetAddress address, Set<String> names) {
    return state.serves(address, names);
  }

  @Override
  public void answer(Request request, Executor thread, Consumer<Response> reply) {
    var exchange = new Exchange(request);
    try {
      admit(request);
    } catch (ApiError e) {
      reply.accept(exchange.error(e));
      return;
    }
    (request.path().equals(SIGNING) ? state.toSign : state.toVerify)
        .run(
            request.source().getAddress(),
            thread,
            exchange::work,
            () -> exchange.error(new ApiError(Code.UNAVAILABLE, "try again, or another server")),
            reply);
  }

  private void admit(Request request) throws ApiError {
    InetAddress caller = request.source().getAddress();
    boolean signs = request.path().equals(SIGNING) && state.signing != null;
    // Any page can make a browser post, from the browser's address and with its certificate.
    if (!state.serves(caller, request.names())
        || (signs && !state.signsFor(caller, request.names()))
        || request.header().apply("Origin") != null) {
      state.strangers.increment();
      throw new ApiError(Code.FORBIDDEN);
    }
    if (request.fault() != null) {
      throw request.fault() == Fault.TOO_LARGE
          ? new ApiError(Code.TOO_LARGE, "it is too large")
          : new ApiError(Code.UNREADABLE, "the request is not HTTP");
    }
    if (!signs && !(request.path().equals(VERIFICATION) && state.verifying != null)) {
      throw new ApiError(Code.NOT_FOUND);
    }
    if (!request.method().equals("POST")) {
      throw new ApiError(Code.METHOD_NOT_ALLOWED);
    }
    String type = request.header().apply("Content-Type");
    if (type != null && !type.equals(JSON) && !JSON_TYPE.matcher(type).matches()) {
      throw new ApiError(Code.UNSUPPORTED_BODY, JSON);
    }
    String accepted = request.header().apply("Accept");
    if (accepted != null && !TAKES_JSON.matcher(accepted).find()) {
      throw new ApiError(Code.NOT_ACCEPTABLE, accepted);
    }
  }

  /** One request. Until it shows which form it is in, it is answered in all that are spoken. */
  private final class Exchange {
    private final Request request;
    private List<ApiForm> forms = spoken;
    private @Nullable String requestId;

    Exchange(Request request) {
      this.request = request;
    }

    CompletableFuture<Response> work() {
      try {
        return request.path().equals(SIGNING)
            ? sign(Objects.requireNonNull(state.signing), parameters("signingRequest"))
            : verify(Objects.requireNonNull(state.verifying), parameters("verificationRequest"));
      } catch (ApiError e) {
        return completedFuture(error(e));
      }
    }

    private Parameters parameters(String wrapper) throws ApiError {
      Parameters given = Parameters.of(request.body(), wrapper);
      requestId = given.has("requestId") ? given.text("requestId") : null;
      return given;
    }

    private CompletableFuture<Response> sign(Roles.Signing role, Parameters given) throws ApiError {
      String type = given.has("ppt") ? given.text("ppt") : "";
      Passport passport =
          switch (type.isEmpty() && given.has("div") ? "div" : type) {
            case "", "shaken" ->
                Passport.shaken(
                    given.party("orig"), given.parties("dest"), origination(role, given));
            case "div" ->
                Passport.div(given.party("orig"), given.party("div"), given.parties("dest"));
            default -> throw ApiError.invalid("ppt", "it must be shaken or div");
          };
      return role.signer().sign(passport.issuedAt(given.time("iat"))).thenApply(this::signed);
    }

    private Origination origination(Roles.Signing role, Parameters given) throws ApiError {
      String level = given.text("attest");
      if (!List.of("A", "B", "C").contains(level)) {
        throw ApiError.invalid("attest", "it must be A, B or C");
      }
      String id = given.has("origid") ? given.text("origid") : role.rules().atGateway().get().id();
      if (id.length() > MAX_ORIGID_LENGTH || !Syntax.isToken(id)) {
        throw ApiError.invalid(
            "origid", "it must be a UUID, or another token of up to 128 characters");
      }
      boolean atGateway = state.isGateway(request.source().getAddress(), request.names());
      return new Origination(atGateway ? Attestation.C : Attestation.valueOf(level), id);
    }

    private Response signed(SigningResult result) {
      state.countSigning(result, request.source());
      if (result instanceof IdentityHeaders signed) {
        var answer = new JsonObject();
        forms.forEach(form -> answer.addProperty(form.identityName, signed.identity()));
        return success("signingResponse", answer);
      }
      if (!(result instanceof IdentityFailure failure)) {
        return error(ApiError.invalid("orig", "the certificate does not cover it"));
      }
      return error(
          switch (failure.kind()) {
            case STALE_DATE -> ApiError.invalid("iat", "it is more than 60 s from now");
            case MALFORMED -> ApiError.invalid("signingRequest", failure.detail());
            default -> new ApiError(Code.UNAVAILABLE, failure.detail());
          });
    }

    private CompletableFuture<Response> verify(Roles.Verifying role, Parameters given)
        throws ApiError {
      List<String> identities = identities(given);
      String caller = given.party("from");
      List<String> to = given.parties("to");
      List<String> callees = given.has("dest") ? given.parties("dest") : to;
      Duration age = Duration.between(given.time("time"), Instant.now()).abs();
      // A forwarded call keeps its Date while it rings.
      CompletableFuture<IdentityVerdict> verdict =
          identities.size() == 1 && age.compareTo(FRESHNESS) > 0
              ? completedFuture(
                  new IdentityFailure(Kind.STALE_DATE, "time is more than 60 s from now"))
              : role.verifier().verify(caller, callees, identities);
      return verdict.thenApply(
          found ->
              verified(
                  found instanceof VerifiedIdentity
                      ? role.policy().refusal(found).<IdentityVerdict>map(no -> no).orElse(found)
                      : found));
    }

    private List<String> identities(Parameters given) throws ApiError {
      boolean is3gpp = given.has(ApiForm.THREE_GPP.identityName) || given.has("identityHeaders");
      if (!is3gpp && !given.has(ApiForm.ATIS.identityName)) {
        throw new ApiError(Code.MISSING_PARAMETER, forms.get(0).identityName);
      }
      ApiForm form = is3gpp ? ApiForm.THREE_GPP : ApiForm.ATIS;
      forms = List.of(form);
      List<String> identities = given.texts(form.identityName);
      identities.addAll(given.texts("identityHeaders"));
      identities.removeIf(String::isBlank);
      return identities;
    }

    private Response verified(IdentityVerdict verdict) {
      state.countVerification(verdict, request.source());
      if (verdict instanceof IdentityFailure failure && failure.kind() == Kind.UNAVAILABLE) {
        return error(new ApiError(Code.UNAVAILABLE, failure.detail()));
      }
      var answer = new JsonObject();
      forms.forEach(form -> form.describe(verdict, answer));
      return success("verificationResponse", answer);
    }

    private Response success(String wrapper, JsonObject answer) {
      if (requestId != null) {
        answer.addProperty("requestId", requestId);
      }
      return response(200, ApiForm.wrap(wrapper, answer));
    }

    Response error(ApiError error) {
      var answer = new JsonObject();
      forms.forEach(form -> form.describe(error, answer));
      return response(error.code.status, answer);
    }

    private Response response(int status, JsonObject body) {
      List<Header> headers = new ArrayList<>(0);
      String id = request.header().apply(REQUEST_ID);
      if (id != null && Syntax.isToken(id)) {
        headers.add(new Header(REQUEST_ID, id));
      }
      if (status == Code.METHOD_NOT_ALLOWED.status) {
        headers.add(new Header("Allow", "POST"));
      } else if (status == Code.UNAVAILABLE.status) {
        headers.add(new Header("Retry-After", "1"));
      }
      return new Response(status, body.toString(), headers);
    }
  }
}
