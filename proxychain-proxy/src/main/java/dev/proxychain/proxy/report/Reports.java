package dev.proxychain.proxy.report;

import dev.proxychain.internal.directory.Realms;
import dev.proxychain.proxy.locate.Owners;
import dev.proxychain.proxy.reason.Reason;
import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Transports;
import io.micrometer.core.instrument.MeterRegistry;

/** The parts that tell the operator what happens. All workers share them. */
public final class Reports implements Transports.Observer {
  public final Minutes minutes = new Minutes();
  public final Events events;
  public final RegistrationEvents registrations;
  public final Refusals refusals;
  public final Traces traces;

  public Reports(Realms realms, Owners owners, BackgroundLog log, MeterRegistry metrics) {
    this.events = new Events(realms, metrics);
    this.registrations = new RegistrationEvents(events);
    this.refusals = new Refusals(realms, owners, events, minutes, log, metrics);
    this.traces = new Traces(realms, owners);
  }

  @Override
  public void onSend(Flow flow, byte[] message) {
    traces.onSent(flow, message);
  }

  @Override
  public void onRefusal(Flow connection, Reason reason, String detail) {
    refusals.onConnection(connection, reason, detail);
  }
}
