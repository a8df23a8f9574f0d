package dev.proxychain.jainsip.internal;

import gov.nist.javax.sip.DialogTimeoutEvent;
import gov.nist.javax.sip.SipListenerExt;
import javax.sip.DialogTerminatedEvent;
import javax.sip.IOExceptionEvent;
import javax.sip.RequestEvent;
import javax.sip.ResponseEvent;
import javax.sip.SipListener;
import javax.sip.TimeoutEvent;
import javax.sip.TransactionTerminatedEvent;

/** Passes every event on to an application's listener. A wrapper overrides what it changes. */
public class ForwardingListener implements SipListener {
  private final SipListener application;

  protected ForwardingListener(SipListener application) {
    this.application = application;
  }

  /**
   * Returns the listener to give to the stack, which is a SipListenerExt only if the application's
   * is: the stack ends an unacknowledged dialog itself unless the listener says that it will.
   */
  public final SipListener forStack() {
    return application instanceof SipListenerExt extended ? new Extended(this, extended) : this;
  }

  /** Undoes {@link #forStack}. */
  protected static SipListener fromStack(SipListener listener) {
    return listener instanceof Extended ? ((ForwardingListener) listener).application : listener;
  }

  @Override
  public void processRequest(RequestEvent event) {
    application.processRequest(event);
  }

  @Override
  public void processResponse(ResponseEvent event) {
    application.processResponse(event);
  }

  @Override
  public void processTimeout(TimeoutEvent event) {
    application.processTimeout(event);
  }

  @Override
  public void processIOException(IOExceptionEvent event) {
    application.processIOException(event);
  }

  @Override
  public void processTransactionTerminated(TransactionTerminatedEvent event) {
    application.processTransactionTerminated(event);
  }

  @Override
  public void processDialogTerminated(DialogTerminatedEvent event) {
    application.processDialogTerminated(event);
  }

  private static final class Extended extends ForwardingListener implements SipListenerExt {
    private final SipListenerExt extended;

    Extended(SipListener wrapper, SipListenerExt extended) {
      super(wrapper);
      this.extended = extended;
    }

    @Override
    public void processDialogTimeout(DialogTimeoutEvent event) {
      extended.processDialogTimeout(event);
    }
  }
}
