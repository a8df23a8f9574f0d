package dev.proxychain.client;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.proxychain.client.internal.wire.Answer;
import dev.proxychain.client.internal.wire.AnswerFormat;
import dev.proxychain.client.internal.wire.Question;
import dev.proxychain.client.internal.wire.Wire;
import dev.proxychain.internal.credential.CredentialCache;
import dev.proxychain.internal.directory.Registration;
import dev.proxychain.internal.support.SupportDesk;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts a server's questions to the parts of the proxy that can answer them. Thread-safe. */
final class QuestionHandler {
  private static final Logger LOG = LoggerFactory.getLogger(QuestionHandler.class);

  private final CredentialCache cache;
  private volatile Registration.Keeper registrar = (accountId, end) -> completedFuture(List.of());
  private volatile @Nullable SupportDesk desk;

  QuestionHandler(CredentialCache cache) {
    this.cache = cache;
  }

  void use(Registration.Keeper registrar) {
    this.registrar = registrar;
  }

  void use(SupportDesk desk) {
    this.desk = desk;
  }

  /** Never fails, and fits in a frame, since credentials depend on the same connection. */
  CompletableFuture<Answer> answer(Question question) {
    return completedFuture(question)
        .thenCompose(this::ask)
        .thenApply(
            answer ->
                AnswerFormat.lengthOf(answer) <= Wire.MAX_FRAME_LENGTH ? answer : new Answer.None())
        .exceptionally(
            failure -> {
              LOG.error("A credential server's question could not be answered", failure);
              return new Answer.None();
            });
  }

  private CompletableFuture<Answer> ask(Question question) {
    if (question instanceof Question.Registrations asked) {
      if (asked.end()) {
        // The revocation may still be on its way, and would end a binding that is made before it.
        cache.revoke(asked.accountId());
      }
      return registrar
          .registrationsOf(asked.accountId(), asked.end())
          .thenApply(Answer.Registrations::new);
    }
    SupportDesk now = desk;
    return completedFuture(now == null ? new Answer.None() : ask(now, question));
  }

  private static Answer ask(SupportDesk desk, Question question) {
    if (question instanceof Question.DropDevice drop) {
      return new Answer.Dropped(desk.dropDevice(drop.accountId(), drop.contact()));
    }
    if (question instanceof Question.Calls calls) {
      return new Answer.Calls(desk.calls(calls.accountId()));
    }
    if (question instanceof Question.EndCalls end) {
      return new Answer.Calls(desk.endCalls(end.accountId(), end.callId()));
    }
    if (question instanceof Question.Refusals refusals) {
      return new Answer.Refusals(desk.refusals(refusals.accountId()));
    }
    if (question instanceof Question.Trace trace) {
      return new Answer.Trace(desk.traced(trace.accountId()));
    }
    if (question instanceof Question.SetTrace trace) {
      return desk.trace(trace.accountId(), trace.seconds())
          ? new Answer.Trace(desk.traced(trace.accountId()))
          : new Answer.Full();
    }
    return new Answer.Status(desk.status());
  }
}
