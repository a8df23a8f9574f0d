package dev.proxychain.jainsip.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.conformance.UdpPeer;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import javax.sip.DialogTerminatedEvent;
import javax.sip.IOExceptionEvent;
import javax.sip.RequestEvent;
import javax.sip.ResponseEvent;
import javax.sip.SipListener;
import javax.sip.TimeoutEvent;
import javax.sip.TransactionTerminatedEvent;

/** An application that keeps what it is given, for the test to act on. */
public class RecordingListener implements SipListener {
  public final BlockingQueue<RequestEvent> requests = new LinkedBlockingQueue<>();
  public final BlockingQueue<ResponseEvent> finalResponses = new LinkedBlockingQueue<>();
  public final Set<String> threads = ConcurrentHashMap.newKeySet();

  public RequestEvent nextRequest() throws InterruptedException {
    return next(requests);
  }

  public ResponseEvent nextResponse() throws InterruptedException {
    return next(finalResponses);
  }

  private static <T> T next(BlockingQueue<T> queue) throws InterruptedException {
    T event = queue.poll(UdpPeer.PATIENCE.toSeconds(), TimeUnit.SECONDS);
    assertThat(event).as("the next event").isNotNull();
    return event;
  }

  @Override
  public void processRequest(RequestEvent event) {
    threads.add(Thread.currentThread().getName());
    requests.add(event);
  }

  @Override
  public void processResponse(ResponseEvent event) {
    if (event.getResponse().getStatusCode() >= 200) {
      finalResponses.add(event);
    }
  }

  @Override
  public void processTimeout(TimeoutEvent event) {}

  @Override
  public void processIOException(IOExceptionEvent event) {}

  @Override
  public void processTransactionTerminated(TransactionTerminatedEvent event) {}

  @Override
  public void processDialogTerminated(DialogTerminatedEvent event) {}
}
