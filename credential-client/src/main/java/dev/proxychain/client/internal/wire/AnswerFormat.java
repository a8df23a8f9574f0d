package dev.proxychain.client.internal.wire;

import dev.proxychain.client.internal.binary.Input;
import dev.proxychain.client.internal.binary.Output;
import dev.proxychain.internal.directory.Registration;
import dev.proxychain.internal.support.CallReport;
import dev.proxychain.internal.support.ProxyStatus;
import dev.proxychain.internal.support.RefusalReport;
import dev.proxychain.internal.support.SupportDesk;
import dev.proxychain.internal.support.TraceReport;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The bytes of each {@link ToServer.Report}, whose type says what its answer is. Writing cuts lists
 * and texts to what reading takes, so that nothing from a phone can end the connection.
 */
public final class AnswerFormat {
  /** The most characters in a text, other than a registration's or a traced message. */
  public static final int MAX_TEXT = 256;

  private static final int REGISTRATIONS = 0x06;
  private static final int NONE = 0x07;
  private static final int STATUS = 0x08;
  private static final int DROPPED = 0x09;
  private static final int CALLS = 0x0a;
  private static final int REFUSALS = 0x0b;
  private static final int TRACE = 0x0c;
  private static final int FULL = 0x0d;
  private static final List<ProxyStatus.State> STATES = List.of(ProxyStatus.State.values());

  private AnswerFormat() {}

  /** Returns how long its frame is. */
  public static int lengthOf(Answer answer) {
    var out = new Output();
    write(out, new ToServer.Report(0, answer));
    return out.size();
  }

  public static void write(Output out, ToServer.Report report) {
    int id = report.id();
    Answer answer = report.answer();
    if (answer instanceof Answer.Registrations found) {
      writeList(out.u8(REGISTRATIONS).i32(id), found.items(), AnswerFormat::writeRegistration);
    } else if (answer instanceof Answer.Status status) {
      writeStatus(out.u8(STATUS).i32(id), status.status());
    } else if (answer instanceof Answer.Dropped dropped) {
      out.u8(DROPPED).i32(id).i32(dropped.count());
    } else if (answer instanceof Answer.Calls calls) {
      writeList(out.u8(CALLS).i32(id), calls.items(), AnswerFormat::writeCall);
    } else if (answer instanceof Answer.Refusals refusals) {
      writeList(out.u8(REFUSALS).i32(id), refusals.items(), AnswerFormat::writeRefusal);
    } else if (answer instanceof Answer.Trace trace) {
      writeTrace(out.u8(TRACE).i32(id), trace.report());
    } else {
      out.u8(answer instanceof Answer.Full ? FULL : NONE).i32(id);
    }
  }

  /** Reads what follows the type. */
  public static ToServer.Report read(int type, Input in) {
    Supplier<Answer> answer =
        switch (type) {
          case REGISTRATIONS ->
              () -> new Answer.Registrations(readList(in, AnswerFormat::readRegistration));
          case NONE -> Answer.None::new;
          case STATUS -> () -> new Answer.Status(readStatus(in));
          case DROPPED -> () -> new Answer.Dropped(in.i32());
          case CALLS -> () -> new Answer.Calls(readList(in, AnswerFormat::readCall));
          case REFUSALS -> () -> new Answer.Refusals(readList(in, AnswerFormat::readRefusal));
          case TRACE -> () -> new Answer.Trace(readTrace(in));
          case FULL -> Answer.Full::new;
          default -> throw new IllegalArgumentException("its type is unknown");
        };
    return new ToServer.Report(in.i32(), answer.get());
  }

  private static void writeRegistration(Output out, Registration registration) {
    out.text(registration.address()).text(registration.contact()).text(registration.source());
    out.number(registration.expiresAtMillis());
  }

  private static Registration readRegistration(Input in) {
    return new Registration(in.text(), in.text(), in.text(), in.number());
  }

  private static void writeStatus(Output out, ProxyStatus status) {
    out.u8(STATES.indexOf(status.state())).i64(status.startedMillis());
    writeList(out, status.listeners(), AnswerFormat::writeTexts);
    out.i32(status.bindings()).i32(status.calls());
    writeList(out, status.problems(), AnswerFormat::writeTexts);
    writeList(
        out,
        status.certificates(),
        (to, certificate) -> writeTexts(to, certificate.use()).i64(certificate.expiresMillis()));
    writeList(
        out,
        status.minutes(),
        (to, minute) ->
            to.i32((int) minute.epochMinute()).i32(minute.calls()).i32(minute.refusals()));
  }

  private static ProxyStatus readStatus(Input in) {
    return new ProxyStatus(
        in.choice(STATES),
        in.i64(),
        readList(in, AnswerFormat::readText),
        in.i32(),
        in.i32(),
        readList(in, AnswerFormat::readText),
        readList(in, from -> new ProxyStatus.Certificate(readText(from), from.i64())),
        readList(in, from -> new ProxyStatus.Minute(from.i32(), from.i32(), from.i32())));
  }

  private static void writeCall(Output out, CallReport call) {
    writeTexts(out, call.callId()).flags(call.outgoing());
    writeTexts(out, call.from(), call.to(), call.source(), call.nextHop());
    out.i64(call.startedMillis()).i64(call.answeredMillis());
  }

  private static CallReport readCall(Input in) {
    return new CallReport(
        readText(in),
        in.flag(),
        readText(in),
        readText(in),
        readText(in),
        readText(in),
        in.i64(),
        in.i64());
  }

  private static void writeRefusal(Output out, RefusalReport refusal) {
    out.i64(refusal.atMillis());
    writeTexts(out, refusal.reason(), refusal.explanation()).i32(refusal.status());
    writeTexts(out, refusal.method(), refusal.to(), refusal.source()).i32(refusal.count());
  }

  private static RefusalReport readRefusal(Input in) {
    return new RefusalReport(
        in.i64(),
        readText(in),
        readText(in),
        in.i32(),
        readText(in),
        readText(in),
        readText(in),
        in.i32());
  }

  private static void writeTrace(Output out, TraceReport trace) {
    List<TraceReport.Message> all = trace.messages();
    int older = Math.max(0, all.size() - SupportDesk.MAX_ITEMS);
    out.i64(trace.untilMillis());
    out.list(all.subList(older, all.size()), AnswerFormat::writeMessage);
    out.i32(trace.dropped() + older);
  }

  private static TraceReport readTrace(Input in) {
    return new TraceReport(in.i64(), readList(in, AnswerFormat::readMessage), in.i32());
  }

  private static void writeMessage(Output out, TraceReport.Message message) {
    out.i64(message.atMillis()).flags(message.received());
    writeTexts(out, message.peer(), message.callId()).text(message.text());
  }

  private static TraceReport.Message readMessage(Input in) {
    return new TraceReport.Message(in.i64(), in.flag(), readText(in), readText(in), in.text());
  }

  private static <T> void writeList(Output out, List<T> items, BiConsumer<Output, T> writer) {
    out.list(items.subList(0, Math.min(items.size(), SupportDesk.MAX_ITEMS)), writer);
  }

  private static <T> List<T> readList(Input in, Function<Input, T> reader) {
    return in.list(SupportDesk.MAX_ITEMS, reader);
  }

  private static Output writeTexts(Output out, String... texts) {
    for (String text : texts) {
      out.text(text.substring(0, Math.min(text.length(), MAX_TEXT)));
    }
    return out;
  }

  private static String readText(Input in) {
    String text = in.text();
    Input.require(text.length() <= MAX_TEXT, "a text is too long");
    return text;
  }
}
