package dev.proxychain.proxy.locate;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/** A DNS server on loopback for the zone {@code test}. It rotates its answers, as real ones do. */
public final class ZoneServer implements AutoCloseable {
  private final DatagramSocket socket;
  private final List<String> questions = new CopyOnWriteArrayList<>();
  private volatile List<Record> records = List.of();
  private volatile String failing = "";

  public ZoneServer() {
    try {
      socket = new DatagramSocket(0, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    var thread = new Thread(this::serve, "zone-server");
    thread.setDaemon(true);
    thread.start();
  }

  public InetSocketAddress address() {
    return (InetSocketAddress) socket.getLocalSocketAddress();
  }

  /** Replaces the zone with lines such as {@code pbx 60 A 127.0.0.1}. */
  public void holds(String... lines) throws IOException {
    Name origin = Name.fromString("test.");
    List<Record> zone = new ArrayList<>();
    for (String line : lines) {
      String[] words = line.split(" ", 4);
      Name name = Name.fromString(words[0], origin);
      long ttl = Long.parseLong(words[1]);
      zone.add(Record.fromString(name, Type.value(words[2]), DClass.IN, ttl, words[3], origin));
    }
    records = zone;
  }

  /** Answers SERVFAIL to each question, such as {@code A pbx.test.}, that matches. */
  void fails(String regex) {
    failing = regex;
  }

  List<String> questions() {
    return questions;
  }

  private void serve() {
    try {
      while (true) {
        var packet = new DatagramPacket(new byte[1500], 1500);
        socket.receive(packet);
        packet.setData(answer(new Message(packet.getData())).toWire());
        socket.send(packet);
      }
    } catch (IOException closed) {
      socket.close();
    }
  }

  private Message answer(Message query) {
    Record question = query.getQuestion();
    String text = Type.string(question.getType()) + " " + question.getName();
    questions.add(text);
    var response = new Message(query.getHeader().getID());
    response.getHeader().setFlag(Flags.QR);
    response.getHeader().setFlag(Flags.AA);
    response.addRecord(question, Section.QUESTION);
    List<Record> named = new ArrayList<>(records);
    named.removeIf(record -> !record.getName().equals(question.getName()));
    Collections.rotate(named, questions.size());
    if (text.matches(failing)) {
      response.getHeader().setRcode(Rcode.SERVFAIL);
    } else if (named.isEmpty()) {
      response.getHeader().setRcode(Rcode.NXDOMAIN);
    } else {
      named.stream()
          .filter(record -> record.getType() == question.getType())
          .forEach(record -> response.addRecord(record, Section.ANSWER));
    }
    return response;
  }

  @Override
  public void close() {
    socket.close();
  }
}
