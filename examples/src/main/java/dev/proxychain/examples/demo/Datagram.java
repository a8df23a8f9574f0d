package dev.proxychain.examples.demo;

import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A SIP message that crossed a socket, between two parties of the demo. */
record Datagram(String from, String to, String text) {
  private static final String RESPONSE = "SIP/2.0 ";
  private static final Pattern PC = Pattern.compile("(?m)^[\\w-]+: PC .*");
  private static final Pattern INDEX = Pattern.compile("[ ,]i=\"(\\d+)\"");

  boolean is(String method) {
    return text.startsWith(method + " ");
  }

  /** Returns the status code, or 0 for a request. */
  int status() {
    return text.startsWith(RESPONSE)
        ? Integer.parseInt(text, RESPONSE.length(), RESPONSE.length() + 3, 10)
        : 0;
  }

  boolean isChallenge() {
    return status() == 401 || status() == 407;
  }

  /** Returns the whole lines of the headers with this name. */
  List<String> lines(String name) {
    return text.lines().filter(line -> line.startsWith(name + ":")).toList();
  }

  /** Returns the whole line of the Proxychain header. */
  Optional<String> proxychainLine() {
    return PC.matcher(text).results().map(MatchResult::group).findFirst();
  }

  /** Returns the method or status, and what the message carries for authentication. */
  String label() {
    String start = text.lines().findFirst().orElse("");
    String name = status() == 0 ? start.split(" ", 2)[0] : start.substring(RESPONSE.length());
    return (isChallenge() ? Integer.toString(status()) : name)
        + proxychainLine().map(this::describeProxychain).orElse("")
        + (lines("Identity").isEmpty() ? "" : " + Identity");
  }

  private String describeProxychain(String line) {
    String what = isChallenge() ? " + proxy's proof, i=" : " + answer, i=";
    return INDEX.matcher(line).results().map(i -> what + i.group(1)).findFirst().orElse(" + hello");
  }
}
