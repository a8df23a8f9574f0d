package dev.proxychain.benchmarks.report;

import dev.proxychain.benchmarks.testbed.rig.Chart;
import dev.proxychain.benchmarks.testbed.rig.Result;
import java.util.Base64;
import java.util.Locale;

/** One HTML file that needs no other. */
final class Page {
  private final StringBuilder html =
      new StringBuilder(
          """
          <!DOCTYPE html>
          <html lang="en">
          <meta charset="utf-8">
          <title>What SIP security costs</title>
          <style>
          body { font: 16px/1.4 sans-serif; max-width: 860px; margin: 2em auto; padding: 0 1em }
          img { max-width: 100% }
          td, th { padding: 0 1em 0 0; text-align: right }
          td:first-child { text-align: left }
          </style>
          <h1>What SIP security costs</h1>
          """);

  void addHeading(String experiment, Result result) {
    element("h2", "testbed " + experiment);
    element("p", result.hardware());
    if (result.isQuick()) {
      element("p", "This is the quick form. Its figures mean nothing.");
    }
    result.faults().forEach(fault -> element("p", "Fault: " + fault));
  }

  void add(Chart chart, byte[] png) {
    html.append("<img alt=\"").append(escape(chart.title()));
    html.append("\" src=\"data:image/png;base64,");
    html.append(Base64.getEncoder().encodeToString(png)).append("\">\n");
    element("p", chart.note());
    html.append("<table><tr><th><th>median<th>least<th>most<th>the paper\n");
    for (Chart.Bar bar : chart.bars()) {
      html.append("<tr><td>").append(escape(bar.label()));
      cell(bar.ours().median());
      cell(bar.ours().min());
      cell(bar.ours().max());
      if (bar.paper() != null) {
        cell(bar.paper());
      }
      html.append('\n');
    }
    html.append("</table>\n");
  }

  private void cell(double value) {
    html.append(
        String.format(Locale.ROOT, Math.abs(value) < 100 ? "<td>%.2f" : "<td>%,.0f", value));
  }

  private void element(String tag, String text) {
    html.append('<').append(tag).append('>').append(escape(text));
    html.append("</").append(tag).append(">\n");
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace("\"", "&quot;");
  }

  @Override
  public String toString() {
    return html + "</html>\n";
  }
}
