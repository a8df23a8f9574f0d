package dev.proxychain.examples.phone;

import dev.proxychain.jainsip.SentRequest;
import dev.proxychain.runtime.cli.Terminal;
import java.util.concurrent.CompletableFuture;
import javax.sip.Dialog;
import javax.sip.SipException;
import javax.sip.header.FromHeader;
import javax.sip.message.Request;
import org.jspecify.annotations.Nullable;

/** A call that a {@link Phone} placed or answered. Thread-safe. */
public final class Call {
  private final Line line;
  private final Request invite;
  private final CompletableFuture<Outcome> setUp = new CompletableFuture<>();
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private volatile @Nullable SentRequest sent;
  private volatile @Nullable Dialog dialog;

  Call(Line line, Request invite) {
    this.line = line;
    this.invite = (Request) invite.clone();
  }

  /** Returns the INVITE, as it was received or before it got credentials. */
  public Request invite() {
    return invite;
  }

  /** Returns the URI in From, fit to print. */
  public String caller() {
    return Terminal.printable(
        ((FromHeader) invite.getHeader(FromHeader.NAME)).getAddress().getURI());
  }

  /** Completes once the INVITE has failed, or has been answered and acknowledged. */
  public CompletableFuture<Outcome> setUp() {
    return setUp.copy();
  }

  /** Completes when the call has failed, or either side has hung up. */
  public CompletableFuture<Void> ended() {
    return ended.copy();
  }

  /** Gives up on a call that this phone placed and that is still ringing. */
  public void cancel() throws SipException {
    SentRequest placed = sent;
    if (placed == null) {
      throw new IllegalStateException("Only the caller can cancel");
    }
    placed.cancel();
  }

  /** Sends BYE, and returns its outcome. */
  public CompletableFuture<Outcome> hangUp() throws SipException {
    Dialog established = dialog;
    if (established == null) {
      throw new IllegalStateException("The call was not answered; cancel it instead");
    }
    return line.send(established.createRequest(Request.BYE))
        .whenComplete((outcome, failure) -> end());
  }

  void place(Request request) throws SipException {
    sent = line.client.send(line.transaction(request, this));
  }

  /** Returns whether this is the call's dialog, which the first one to be offered becomes. */
  boolean adopt(Dialog answered) {
    if (dialog == null) {
      dialog = answered;
      answered.setApplicationData(this);
    }
    return answered.equals(dialog);
  }

  void settle(Outcome outcome) {
    if (setUp.complete(outcome) && !outcome.succeeded()) {
      end();
    }
  }

  void end() {
    setUp.complete(Outcome.NO_RESPONSE);
    ended.complete(null);
  }
}
