package dev.proxychain.client.internal.wire;

import dev.proxychain.client.internal.binary.Input;
import dev.proxychain.client.internal.binary.Output;
import dev.proxychain.internal.support.SupportDesk;
import java.util.function.Supplier;

/** The bytes of each {@link ToProxy.Inquiry}, whose type says what its question is. */
public final class QuestionFormat {
  private static final int REGISTRATIONS = 0x8f;
  private static final int STATUS = 0x90;
  private static final int DROP_DEVICE = 0x91;
  private static final int CALLS = 0x92;
  private static final int END_CALLS = 0x93;
  private static final int REFUSALS = 0x94;
  private static final int TRACE = 0x95;
  private static final int SET_TRACE = 0x96;

  private QuestionFormat() {}

  public static void write(Output out, ToProxy.Inquiry inquiry) {
    int id = inquiry.id();
    Question question = inquiry.question();
    if (question instanceof Question.Registrations list) {
      out.u8(REGISTRATIONS).i32(id).text(list.accountId()).flags(list.end());
    } else if (question instanceof Question.DropDevice drop) {
      out.u8(DROP_DEVICE).i32(id).text(drop.accountId()).text(drop.contact());
    } else if (question instanceof Question.Calls calls) {
      out.u8(CALLS).i32(id).text(calls.accountId());
    } else if (question instanceof Question.EndCalls end) {
      out.u8(END_CALLS).i32(id).text(end.accountId()).flags(end.callId() != null);
      if (end.callId() != null) {
        out.text(end.callId());
      }
    } else if (question instanceof Question.Refusals refusals) {
      out.u8(REFUSALS).i32(id).text(refusals.accountId());
    } else if (question instanceof Question.Trace trace) {
      out.u8(TRACE).i32(id).text(trace.accountId());
    } else if (question instanceof Question.SetTrace trace) {
      out.u8(SET_TRACE).i32(id).text(trace.accountId()).number(trace.seconds());
    } else {
      out.u8(STATUS).i32(id);
    }
  }

  /** Reads what follows the type. */
  public static ToProxy.Inquiry read(int type, Input in) {
    Supplier<Question> question =
        switch (type) {
          case REGISTRATIONS -> () -> new Question.Registrations(in.name(), in.flag());
          case STATUS -> Question.Status::new;
          case DROP_DEVICE -> () -> new Question.DropDevice(in.name(), in.text());
          case CALLS -> () -> new Question.Calls(in.name());
          case END_CALLS -> () -> new Question.EndCalls(in.name(), in.flag() ? in.text() : null);
          case REFUSALS -> () -> new Question.Refusals(in.name());
          case TRACE -> () -> new Question.Trace(in.name());
          case SET_TRACE ->
              () -> new Question.SetTrace(in.name(), in.numberUpTo(SupportDesk.MAX_TRACE_SECONDS));
          default -> throw new IllegalArgumentException("its type is unknown");
        };
    return new ToProxy.Inquiry(in.i32(), question.get());
  }
}
