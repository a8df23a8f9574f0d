package dev.proxychain.client.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxychain.AccountKey;
import dev.proxychain.client.Samples;
import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.chain.ChainUse;
import dev.proxychain.internal.chain1.Version1Credential;
import dev.proxychain.internal.chain1.Version1Hash;
import dev.proxychain.internal.credential.Demand;
import dev.proxychain.internal.credential.Grant;
import dev.proxychain.internal.credential.Query;
import dev.proxychain.internal.digest.DigestHash;
import dev.proxychain.internal.digest.LeaseStates;
import dev.proxychain.internal.directory.CallLimits;
import dev.proxychain.internal.directory.DirectoryEntry;
import dev.proxychain.internal.directory.Profile;
import dev.proxychain.internal.directory.RealmSettings;
import dev.proxychain.internal.directory.Registration;
import dev.proxychain.internal.support.CallReport;
import dev.proxychain.internal.support.ProxyStatus;
import dev.proxychain.internal.support.RefusalReport;
import dev.proxychain.internal.support.TraceReport;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.CorruptedFrameException;
import java.io.IOException;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class WireTest {
  private static final Grant ALICE = Samples.grant("alicé", -5, Samples.LEASE, "tel:+15550100");
  private static final Demand EVERYTHING =
      new Demand(true, Version1Hash.SHA_1, Set.of(DigestHash.values()));
  private static final ToServer.Ask ASK =
      new ToServer.Ask(
          -1,
          "alicé",
          EVERYTHING,
          List.of(7, 99),
          new Query.Held(-5, true, false, true),
          new ChainUse(65_535, 300, 20));

  record Direction(
      String fixture,
      Consumer<ChannelPipeline> sender,
      Consumer<ChannelPipeline> receiver,
      List<?> messages) {

    byte[] encode(List<?> outgoing) {
      var channel = new EmbeddedChannel();
      sender.accept(channel.pipeline());
      channel.writeOutbound(outgoing.toArray());
      ByteBuf all = Unpooled.wrappedBuffer(channel.outboundMessages().toArray(ByteBuf[]::new));
      byte[] bytes = ByteBufUtil.getBytes(all);
      all.release();
      return bytes;
    }

    List<Object> decode(byte[] bytes, int fragment) {
      var channel = new EmbeddedChannel();
      receiver.accept(channel.pipeline());
      for (int at = 0; at < bytes.length; at += fragment) {
        channel.writeInbound(
            Unpooled.copiedBuffer(bytes, at, Math.min(fragment, bytes.length - at)));
      }
      channel.finish();
      return List.copyOf(channel.inboundMessages());
    }

    @Override
    public String toString() {
      return fixture;
    }
  }

  static final Direction TO_SERVER =
      new Direction(
          "to-server-1.frames",
          Wire::addProxyCodec,
          Wire::addServerCodec,
          List.of(
              new ToServer.Greeting(1, Wire.NO_CURSOR),
              new ToServer.Ping(),
              new ToServer.Queries(
                  List.of(ASK, ToServer.Ask.of(2, Query.fresh("bob", Demand.NONE, List.of())))),
              new ToServer.Preload(3, Samples.DEMAND, List.of(7)),
              new ToServer.PreloadAck(3, 512)));

  static final Direction TO_PROXY =
      new Direction(
          "to-proxy-1.frames",
          Wire::addServerCodec,
          Wire::addProxyCodec,
          List.of(
              new ToProxy.Revoked(300, List.of(new ToProxy.Change("alicé", true))),
              new ToProxy.RevokedAll(Long.MAX_VALUE),
              new ToProxy.ManyAdded(301),
              new ToProxy.LeaseOffer(List.of(Samples.LEASE)),
              new ToProxy.Ready(0),
              new ToProxy.Pong(),
              new ToProxy.Grants(
                  List.of(
                      new ToProxy.Granted(1, ALICE),
                      new ToProxy.Granted(2, Grant.noAccount("bob")),
                      new ToProxy.Granted(3, version1Grant()))),
              new ToProxy.Failed(List.of(4, 5), true),
              new ToProxy.Preloaded(3, 200_000, List.of(ALICE.atHome())),
              new ToProxy.PreloadEnd(3, true),
              new ToProxy.Refusal(ToProxy.Reason.REVOKED, "revoked")));

  private static final Direction TO_SERVER_2 =
      new Direction(
          "to-server-2.frames",
          Wire::addProxyCodec,
          Wire::addServerCodec,
          List.of(
              new ToServer.Greeting(2, 300, true),
              new ToServer.Report(
                  6,
                  new Answer.Registrations(
                      List.of(
                          new Registration(
                              "sip:pbx@acme.example",
                              "sip:é@192.0.2.7",
                              "udp://192.0.2.7:5060",
                              4_000_000_000_000L))))));

  private static final Direction TO_PROXY_2 =
      new Direction(
          "to-proxy-2.frames",
          Wire::addServerCodec,
          Wire::addProxyCodec,
          List.of(
              new ToProxy.DirectoryStart(),
              new ToProxy.DirectoryPage(Samples.DIRECTORY),
              new ToProxy.DirectoryPage(List.of()),
              new ToProxy.DirectoryChanges(
                  List.of(
                      new DirectoryEntry.NoRealm("acme.example"),
                      new DirectoryEntry.NoNumbers(12025550100L),
                      new DirectoryEntry.NoTrunk(Samples.GATEWAY))),
              new ToProxy.Grants(
                  List.of(
                      new ToProxy.Granted(1, Samples.trunkGrant(Samples.LEASE)),
                      new ToProxy.Granted(2, Grant.withheld("bob")))),
              new ToProxy.Inquiry(6, new Question.Registrations(Samples.PBX, true))));

  private static final CallReport CALL =
      new CallReport("é@1", true, "sip:a@b", "tel:+1", "udp://192.0.2.7:5060", "", 1000, 0);
  private static final TraceReport.Message MESSAGE =
      new TraceReport.Message(1000, true, "tls://192.0.2.7:5061", "1", "BYE sip:é@b SIP/2.0\r\n");

  private static final Direction ANSWERS =
      new Direction(
          "to-server-2-support.frames",
          Wire::addProxyCodec,
          Wire::addServerCodec,
          Stream.of(
                  new Answer.None(),
                  new Answer.Status(
                      new ProxyStatus(
                          ProxyStatus.State.DRAINING,
                          1000,
                          List.of("udp://192.0.2.10:5060"),
                          12,
                          -1,
                          List.of("It is late."),
                          List.of(new ProxyStatus.Certificate("TLS", 2000)),
                          List.of(new ProxyStatus.Minute(30_000_000, 4, 1)))),
                  new Answer.Dropped(2),
                  new Answer.Calls(List.of(CALL)),
                  new Answer.Refusals(
                      List.of(
                          new RefusalReport(
                              1000,
                              "wrong_password",
                              "It is wrong.",
                              403,
                              "INVITE",
                              "tel:+1",
                              "udp://192.0.2.7:5060",
                              3))),
                  new Answer.Trace(new TraceReport(2000, List.of(MESSAGE), 5)),
                  new Answer.Full())
              .map(answer -> new ToServer.Report(7, answer))
              .toList());

  private static final Direction QUESTIONS =
      new Direction(
          "to-proxy-2-support.frames",
          Wire::addServerCodec,
          Wire::addProxyCodec,
          Stream.of(
                  new Question.Status(),
                  new Question.DropDevice(Samples.PBX, "sip:é@192.0.2.7"),
                  new Question.Calls("bob"),
                  new Question.EndCalls("bob", null),
                  new Question.EndCalls("bob", "é@1"),
                  new Question.Refusals("bob"),
                  new Question.Trace("bob"),
                  new Question.SetTrace("bob", 1800))
              .map(question -> new ToProxy.Inquiry(7, question))
              .toList());

  private static final Direction LIMITS =
      new Direction(
          "to-proxy-2-limits.frames",
          Wire::addServerCodec,
          Wire::addProxyCodec,
          List.of(
              new ToProxy.DirectoryChanges(
                  List.of(
                      new DirectoryEntry.Realm(
                          RealmSettings.named("acme.example")
                              .withLimits(new CallLimits(0, CallLimits.UNSET))),
                      new DirectoryEntry.Trunk(
                          Samples.GATEWAY,
                          3,
                          Samples.trunkGrant(Samples.LEASE)
                              .profile()
                              .withLimits(new CallLimits(CallLimits.UNLIMITED, 60)))))));

  static List<Direction> directions() {
    return List.of(TO_SERVER, TO_PROXY, TO_SERVER_2, TO_PROXY_2, ANSWERS, QUESTIONS, LIMITS);
  }

  private static Grant version1Grant() {
    AccountKey key = AccountKey.fromByteArray(new byte[32]);
    Version1Credential credential =
        Version1Hash.SHA_1.issue(key, "east", new Bytes16(1, 2), new Bytes16(3, 4), 10);
    return new Grant(
        "carol",
        1,
        true,
        false,
        Profile.PLAIN,
        null,
        credential,
        LeaseStates.EMPTY,
        Grant.Origin.HOME);
  }

  @ParameterizedTest
  @MethodSource("directions")
  void everyMessageKeepsItsBytes(Direction direction) throws IOException {
    byte[] recorded = Samples.fixture(direction.fixture());

    assertThat(direction.encode(direction.messages())).isEqualTo(recorded);
    assertThat(direction.decode(recorded, recorded.length))
        .usingRecursiveComparison()
        .isEqualTo(direction.messages());
  }

  @Test
  void everyTypeOfMessageHasRecordedBytes() {
    assertThat(
            directions().stream()
                .flatMap(direction -> direction.messages().stream())
                .<Class<?>>map(Object::getClass))
        .contains(ToServer.class.getPermittedSubclasses())
        .contains(ToProxy.class.getPermittedSubclasses());
  }

  @ParameterizedTest
  @MethodSource("directions")
  void readsAtEveryFragmentSize(Direction direction) {
    byte[] bytes = direction.encode(direction.messages());
    for (int fragment = 1; fragment <= bytes.length; fragment++) {
      assertThat(direction.encode(direction.decode(bytes, fragment))).isEqualTo(bytes);
    }
  }

  @Test
  void refusesBadFramesByName() {
    Map.of(
            "00100001",
            "longer than 1 MiB",
            "ffffffff",
            "longer than 1 MiB",
            "00000000",
            "cut short",
            "000000017f",
            "type is unknown",
            "000000020200",
            "bytes follow",
            "00000003038104",
            "too large",
            "00000006014745542001",
            "not a credential client",
            "000000080301" + "00000001" + "01ff",
            "not UTF-8",
            "0000000b0301" + "00000001" + "ffffffff07",
            "cut short")
        .forEach(
            (hex, problem) ->
                assertThatThrownBy(() -> TO_SERVER.decode(HexFormat.of().parseHex(hex), 100))
                    .isInstanceOf(CorruptedFrameException.class)
                    .hasMessageContaining(problem));
  }

  @Test
  void readsNothingAfterABadFrame() {
    var channel = new EmbeddedChannel();
    Wire.addServerCodec(channel.pipeline());
    byte[] unknown = HexFormat.of().parseHex("000000017f");
    assertThatThrownBy(() -> channel.writeInbound(Unpooled.wrappedBuffer(unknown)))
        .isInstanceOf(CorruptedFrameException.class);

    channel.writeInbound(Unpooled.wrappedBuffer(TO_SERVER.encode(List.of(new ToServer.Ping()))));

    assertThat(channel.finish()).isFalse();
  }

  @Test
  void newerGreetingIsReadAsFarAsItsVersion() {
    assertThat(TO_SERVER.decode(HexFormat.of().parseHex("000000080150434350" + "03beef"), 100))
        .containsExactly(new ToServer.Greeting(3, Wire.NO_CURSOR));
  }

  @Test
  void splitsABatchThatIsLongerThanAFrame() {
    Grant large = Samples.grant("alice", 1, Samples.LEASE, "x".repeat(300_000));
    var batch = new ToProxy.Preloaded(1, 9, Collections.nCopies(9, large));

    assertThat(TO_PROXY.decode(TO_PROXY.encode(List.of(batch)), 65_536))
        .map(part -> ((ToProxy.Preloaded) part).grants().size())
        .containsExactly(2, 2, 2, 3);
  }

  @Test
  void longestAnswersAreCutToFitAFrame() {
    String text = "€".repeat(1000);
    var call = new CallReport(text, true, text, text, text, text, -1, -1);
    var last = new TraceReport.Message(2000, false, "", "", "last");
    List<TraceReport.Message> messages =
        Stream.concat(Collections.nCopies(299, MESSAGE).stream(), Stream.of(last)).toList();

    List<Object> read =
        ANSWERS.decode(
            ANSWERS.encode(
                List.of(
                    new ToServer.Report(1, new Answer.Calls(Collections.nCopies(300, call))),
                    new ToServer.Report(2, new Answer.Trace(new TraceReport(0, messages, 1))))),
            65_536);

    assertThat(((Answer.Calls) ((ToServer.Report) read.get(0)).answer()).items())
        .hasSize(256)
        .allMatch(one -> one.to().equals("€".repeat(256)));
    assertThat(((ToServer.Report) read.get(1)).answer())
        .isEqualTo(new Answer.Trace(new TraceReport(0, messages.subList(44, 300), 45)));
  }

  @Test
  void queryGetsOnlyOwnLeasesThatItNames() {
    assertThat(ASK.toQuery(List.of(Samples.LEASE, Samples.BACKUP_LEASE)).leases())
        .containsExactly(Samples.LEASE);
  }
}
