package dev.proxychain.examples.demo;

import java.util.ArrayList;
import java.util.List;

/** Draws messages as arrows between neighbouring parties, in ASCII. */
final class Ladder {
  private static final int MARGIN = 6;
  private static final int MIN_GAP = 16;
  private static final int ARROW_AROUND_LABEL = 7;

  private final List<String> parties;
  private final List<Datagram> messages;
  private final int[] columns;

  Ladder(List<String> parties, List<Datagram> messages) {
    this.parties = parties;
    this.messages = messages;
    this.columns = new int[parties.size()];
    columns[0] = MARGIN;
    for (int n = 1; n < columns.length; n++) {
      int gap = MIN_GAP;
      for (Datagram message : messages) {
        if (Math.max(placeOf(message.from()), placeOf(message.to())) == n) {
          gap = Math.max(gap, message.label().length() + ARROW_AROUND_LABEL);
        }
      }
      columns[n] = columns[n - 1] + gap;
    }
  }

  List<String> rows() {
    List<String> rows = new ArrayList<>();
    var heading = new StringBuilder();
    parties.forEach(party -> write(heading, columnOf(party) - party.length() / 2, party));
    rows.add(heading.toString());
    messages.forEach(message -> rows.add(arrow(message)));
    return rows;
  }

  private String arrow(Datagram message) {
    var row = new StringBuilder();
    parties.forEach(party -> write(row, columnOf(party), "|"));
    int from = columnOf(message.from());
    int to = columnOf(message.to());
    String shaft = (from < to ? "-- " : "- ") + message.label() + " ";
    shaft += "-".repeat(Math.abs(to - from) - 2 - shaft.length());
    write(row, Math.min(from, to) + 1, from < to ? shaft + ">" : "<" + shaft);
    return row.toString();
  }

  private int columnOf(String party) {
    return columns[placeOf(party)];
  }

  private int placeOf(String party) {
    SceneFailure.unless(parties.contains(party), party + " had no part here, but a message passed");
    return parties.indexOf(party);
  }

  private static void write(StringBuilder row, int column, String text) {
    row.append(" ".repeat(Math.max(0, column - row.length())));
    row.replace(column, column + text.length(), text);
  }
}
