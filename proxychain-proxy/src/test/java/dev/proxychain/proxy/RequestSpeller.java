package dev.proxychain.proxy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** Writes random valid requests in all the spellings that RFC 3261 allows. */
final class RequestSpeller {
  private final Random random;

  RequestSpeller(Random random) {
    this.random = random;
  }

  String next() {
    String method = pick("INVITE", "REGISTER", "REFER", "MESSAGE", "BYE");
    String body = pick("", "v=0\r\n\r\nFrom: <sip:body@example.com>\r\n", "\r\n", "x");
    List<String> lines = new ArrayList<>();
    lines.add(header("Via", "v", "SIP/2.0/UDP 192.0.2.1:5060" + parameter("branch", "z9hG4bK1")));
    lines.add(header("From", "f", address() + parameter("tag", token())));
    lines.add(header("To", "t", address() + pick("", parameter("tag", token()))));
    lines.add(header("Call-ID", "i", token() + pick("", "@Host.example")));
    lines.add(header("CSeq", "CSeq", pick("1", "007", "2147483647") + pick(" ", " \t") + method));
    lines.add(header("Content-Length", "l", Integer.toString(body.length())));
    lines.add(header("Content-Type", "c", "text/plain"));
    lines.add(header("Subject", "s", pick("", "a," + space() + "To: <sip:subject@example.com>")));
    for (int n = random.nextInt(3); n > 0; n--) {
      lines.add(header("Contact", "m", contact() + pick("", space() + "," + space() + contact())));
    }
    if (random.nextBoolean()) {
      lines.add(header("Expires", "Expires", pick("0", "060", "3600")));
    }
    if (method.equals("REFER")) {
      lines.add(header("Refer-To", "r", address()));
    }
    Collections.shuffle(lines, random);
    return method + " " + uri() + " SIP/2.0\r\n" + String.join("", lines) + "\r\n" + body;
  }

  private String header(String name, String compact, String value) {
    String written =
        pick(name, compact, name.toLowerCase(Locale.ROOT), compact.toUpperCase(Locale.ROOT));
    return written + pick("", " ", "\t") + ":" + (value.isEmpty() ? "" : space()) + value + "\r\n";
  }

  private String contact() {
    return "<" + uri() + ">" + pick("", parameter("expires", "60"), parameter("q", "0.5"));
  }

  private String address() {
    String name =
        pick("", "Al Ice ", "\"A, <sip:name@example.com>;tag=\\\"\"" + space(), "\"Zoë\" ");
    return random.nextInt(5) == 0 ? "sip:" + token() + "@example.com" : name + "<" + uri() + ">";
  }

  private String uri() {
    if (random.nextInt(8) == 0) {
      return "tel:+1-555-0100";
    }
    return pick("sip:", "sips:")
        + pick("alice@", "%61lice@", "+15550100;npdi@", "a,b@", "")
        + pick("example.com", "Example.COM", "192.0.2.7", "[2001:db8::1]")
        + pick("", ":5070")
        + pick("", ";transport=TCP", ";user=phone;lr", ";x=1;a=2");
  }

  private String parameter(String name, String value) {
    String written = pick(name, name.toUpperCase(Locale.ROOT));
    return space() + ";" + space() + written + space() + "=" + space() + value;
  }

  private String token() {
    return pick("a", "Zz9", "1.2-3_4", "x~y!") + random.nextInt(100);
  }

  private String space() {
    return pick("", "", " ", "\t", "\r\n ", " \r\n\t ");
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
