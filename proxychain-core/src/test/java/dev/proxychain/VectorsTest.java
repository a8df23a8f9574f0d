package dev.proxychain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.bytes.Fields;
import dev.proxychain.internal.chain.Answer;
import dev.proxychain.internal.chain.ChainCredential;
import dev.proxychain.internal.chain.ChainKeys;
import dev.proxychain.internal.chain.ChainTerms;
import dev.proxychain.internal.chain.HashChain;
import dev.proxychain.internal.chain.Hello;
import dev.proxychain.internal.chain.LiveChain;
import dev.proxychain.internal.chain.RequestBinding;
import dev.proxychain.internal.chain1.Version1Answer;
import dev.proxychain.internal.chain1.Version1Chain;
import dev.proxychain.internal.chain1.Version1Credential;
import dev.proxychain.internal.chain1.Version1Hash;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.testing.TextRequest;
import java.io.InputStreamReader;
import java.security.SecureRandom;
import java.util.ArrayDeque;
import java.util.HexFormat;
import java.util.List;
import java.util.Queue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The values of proxychain.json, which come from an independent implementation. */
class VectorsTest {
  private static final HexFormat HEX = HexFormat.of();
  private static final JsonObject VECTORS =
      JsonParser.parseReader(
              new InputStreamReader(
                  VectorsTest.class.getResourceAsStream("/proxychain.json"), UTF_8))
          .getAsJsonObject();
  private static final JsonObject ACCOUNT = VECTORS.getAsJsonObject("account");
  private static final JsonObject V2 = VECTORS.getAsJsonObject("version2");
  private static final List<JsonObject> ANSWERS =
      V2.getAsJsonArray("answers").asList().stream().map(JsonElement::getAsJsonObject).toList();

  private static final String USER = text(ACCOUNT, "user");
  private static final String REALM = text(ACCOUNT, "realm");
  private static final AccountKey KEY =
      AccountKey.fromPassword(USER, REALM, text(ACCOUNT, "password"));
  private static final ChainKeys KEYS = new ChainKeys(KEY, USER, REALM);
  private static final String PROXY = text(V2, "proxy");
  private static final ChainTerms TERMS =
      new ChainTerms(bytes16(V2, "nda"), V2.get("l").getAsInt(), V2.get("exp").getAsLong());

  @Test
  void accountKey() {
    assertThat(KEY.toHex()).isEqualTo(text(ACCOUNT, "k"));
  }

  @Test
  void issuerDerivesTheKeysAndEveryChainValue() {
    ChainCredential credential = KEYS.issue(PROXY, TERMS);
    List<JsonElement> chain = V2.getAsJsonArray("chain").asList();

    assertThat(credential.helloKey().toHex()).isEqualTo(text(V2, "kH"));
    assertThat(credential.sessionKey().toHex()).isEqualTo(text(V2, "tkP"));
    assertThat(credential.anchor().toHex()).isEqualTo(chain.get(TERMS.length()).getAsString());
    for (int j = 0; j < chain.size(); j++) {
      assertThat(HashChain.walk(TERMS.nda(), KEYS.root(PROXY, TERMS), 0, j).toHex())
          .isEqualTo(chain.get(j).getAsString());
    }
  }

  @Test
  void requestBindings() throws Exception {
    assertThat(ANSWERS).hasSize(4);
    for (JsonObject vector : ANSWERS) {
      TextRequest request = requestOf(vector);
      List<JsonElement> listed = vector.getAsJsonArray("fieldsBeforeBody").asList();
      Fields fields = Fields.of(listed.get(0).getAsString());
      listed.stream().skip(1).forEach(field -> fields.text(field.getAsString()));

      assertThat(HEX.formatHex(RequestBinding.of(request)))
          .isEqualTo(text(vector, "D"))
          .isEqualTo(HEX.formatHex(fields.bytes(request.body()).sha256()));
    }
  }

  @Test
  void userAgentWritesTheHelloAndEveryAnswer() {
    Stream<String> headers =
        Stream.concat(Stream.of(text(V2, "hello")), ANSWERS.stream().map(a -> text(a, "answer")));
    ClientAuthenticator alice = client(headers).build();
    ClientExchange first = alice.begin("east");

    assertThat(first.credentials(requestOf(ANSWERS.get(0))))
        .containsExactly(new Header("Proxy-Authorization", text(V2, "hello")));
    assertThat(first.onChallenge(Rig.proxyChallenge(text(V2, "challenge"))))
        .isEqualTo(ChallengeOutcome.RETRY);
    for (JsonObject vector : ANSWERS) {
      TextRequest request = requestOf(vector);
      ClientExchange exchange = vector.equals(ANSWERS.get(0)) ? first : alice.begin("east");
      String name = request.method().equals("REGISTER") ? "Authorization" : "Proxy-Authorization";
      List<Header> written = exchange.credentials(request);

      assertThat(written).extracting(Header::value).containsExactly(text(vector, "answer"));
      assertThat(written).extracting(Header::name).containsExactly(name);
    }
  }

  @Test
  void proxyWritesTheChallengeAndAcceptsEveryAnswer() throws Exception {
    var chain =
        new LiveChain(KEYS.issue(PROXY, TERMS), HexFormat.fromHexDigitsToLong(text(V2, "np")));
    Hello hello = Hello.parse(AuthHeader.parse(text(V2, "hello")));

    assertThat(hello.knockFits(chain.helloKey())).isTrue();
    assertThat(chain.challenge(REALM, PROXY, hello.nap()).encode())
        .isEqualTo(text(V2, "challenge"));
    for (JsonObject vector : ANSWERS) {
      Answer answer = Answer.parse(AuthHeader.parse(text(vector, "answer")));
      assertThat(chain.redeem(answer, RequestBinding.of(requestOf(vector)), 0))
          .isEqualTo(LiveChain.Outcome.ACCEPTED);
    }
  }

  @ParameterizedTest
  @CsvSource({"md5, MD5", "sha1, SHA_1"})
  void version1(String name, Version1Hash hash) throws Exception {
    JsonObject v1 = VECTORS.getAsJsonObject("version1").getAsJsonObject(name);
    String proxy = text(v1, "proxy");
    Bytes16 nda = bytes16(v1, "nda");
    Version1Credential credential =
        hash.issue(KEY, proxy, nda, bytes16(v1, "ndp"), v1.get("l").getAsInt());
    assertThat(HEX.formatHex(Version1Hash.accountKey(KEY))).isEqualTo(text(v1, "k1"));
    assertThat(HEX.formatHex(hash.temporaryKey(KEY, nda, proxy))).isEqualTo(text(v1, "tkA"));
    assertThat(HEX.formatHex(credential.sessionKey())).isEqualTo(text(v1, "tkP"));
    assertThat(HEX.formatHex(credential.anchor())).isEqualTo(text(v1, "anchor"));

    var chain = new Version1Chain(credential);
    Bytes16 nap = AuthHeader.parse(text(v1, "hello")).bytes16("nap");
    assertThat(chain.challenge(proxy, nap).encode()).isEqualTo(text(v1, "challenge"));

    ClientExchange exchange =
        client(Stream.of(text(v1, "hello"))).schemes(hash.scheme()).build().begin("east");
    TextRequest request = TextRequest.of("INVITE", USER, "one");
    assertThat(request.requestUri()).isEqualTo(text(v1, "requestUri"));
    assertThat(exchange.credentials(request).get(0).value()).isEqualTo(text(v1, "hello"));
    assertThat(exchange.onChallenge(Rig.proxyChallenge(text(v1, "challenge"))))
        .isEqualTo(ChallengeOutcome.RETRY);
    assertThat(exchange.credentials(request).get(0).value()).isEqualTo(text(v1, "answer"));

    Version1Answer answer = Version1Answer.parse(AuthHeader.parse(text(v1, "answer")));
    assertThat(chain.redeem(answer, request.requestUri())).isEqualTo(LiveChain.Outcome.ACCEPTED);
  }

  /** Returns a client whose random source yields the naps of these headers. */
  private static ClientAuthenticator.Builder client(Stream<String> headers) {
    Queue<String> naps = new ArrayDeque<>(headers.map(h -> Rig.parameter(h, "nap")).toList());
    var scripted =
        new SecureRandom() {
          @Override
          public void nextBytes(byte[] bytes) {
            System.arraycopy(HEX.parseHex(naps.remove()), 0, bytes, 0, bytes.length);
          }
        };
    return ClientAuthenticator.builder(USER, REALM).key(KEY).random(scripted);
  }

  private static TextRequest requestOf(JsonObject vector) {
    return new TextRequest(text(vector, "request"));
  }

  private static String text(JsonObject object, String name) {
    return object.get(name).getAsString();
  }

  private static Bytes16 bytes16(JsonObject object, String name) {
    return Bytes16.of(HEX.parseHex(text(object, name)));
  }
}
