package dev.proxychain.benchmarks.report;

import dev.proxychain.benchmarks.testbed.rig.Chart;
import dev.proxychain.benchmarks.testbed.rig.Spread;
import java.awt.Color;
import java.awt.Font;
import java.io.IOException;
import java.util.List;
import org.jfree.chart.ChartFactory;
import org.jfree.chart.ChartUtils;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.plot.CategoryPlot;
import org.jfree.chart.plot.DatasetRenderingOrder;
import org.jfree.chart.plot.PlotOrientation;
import org.jfree.chart.renderer.category.BarRenderer;
import org.jfree.chart.renderer.category.IntervalBarRenderer;
import org.jfree.chart.renderer.category.LineAndShapeRenderer;
import org.jfree.chart.renderer.category.StandardBarPainter;
import org.jfree.chart.util.ShapeUtils;
import org.jfree.data.category.DefaultCategoryDataset;
import org.jfree.data.category.DefaultIntervalCategoryDataset;

/** Draws our medians as bars, their ranges as lines, and the paper's figures as diamonds. */
final class ChartImage {
  private static final int WIDTH = 860;
  private static final int FRAME_HEIGHT = 110;
  private static final int BAR_HEIGHT = 24;
  private static final Color OURS = new Color(0x8db8e0);
  private static final Color PAPER = new Color(0xc84b00);

  private ChartImage() {}

  static byte[] png(Chart chart) throws IOException {
    var medians = new DefaultCategoryDataset();
    var paper = new DefaultCategoryDataset();
    for (Chart.Bar bar : chart.bars()) {
      medians.addValue(bar.ours().median(), "our median", bar.label());
      paper.addValue(bar.paper(), "the paper", bar.label());
    }
    JFreeChart drawing =
        ChartFactory.createBarChart(
            chart.title(),
            null,
            chart.unit(),
            medians,
            PlotOrientation.HORIZONTAL,
            true,
            false,
            false);
    drawing.getTitle().setFont(new Font(Font.SANS_SERIF, Font.BOLD, 15));
    CategoryPlot plot = drawing.getCategoryPlot();
    plot.setBackgroundPaint(Color.WHITE);
    plot.setRangeGridlinePaint(Color.LIGHT_GRAY);
    plot.setDatasetRenderingOrder(DatasetRenderingOrder.FORWARD);
    plot.getDomainAxis().setMaximumCategoryLabelWidthRatio(0.5f);
    flat((BarRenderer) plot.getRenderer(), OURS);
    int height = FRAME_HEIGHT + BAR_HEIGHT * chart.bars().size();
    addRanges(plot, chart, height);
    if (chart.bars().stream().anyMatch(bar -> bar.paper() != null)) {
      var diamonds = new LineAndShapeRenderer(false, true);
      diamonds.setSeriesShape(0, ShapeUtils.createDiamond(5));
      diamonds.setSeriesPaint(0, PAPER);
      plot.setDataset(2, paper);
      plot.setRenderer(2, diamonds);
    }
    return ChartUtils.encodeAsPNG(drawing.createBufferedImage(WIDTH, height));
  }

  private static void addRanges(CategoryPlot plot, Chart chart, int height) {
    List<Spread> spreads = chart.bars().stream().map(Chart.Bar::ours).toList();
    var ranges =
        new DefaultIntervalCategoryDataset(
            new String[] {"our range"},
            chart.bars().stream().map(Chart.Bar::label).toArray(String[]::new),
            new Number[][] {spreads.stream().map(Spread::min).toArray(Number[]::new)},
            new Number[][] {spreads.stream().map(Spread::max).toArray(Number[]::new)});
    var lines = new IntervalBarRenderer();
    flat(lines, Color.DARK_GRAY);
    lines.setMaximumBarWidth(3.0 / height);
    plot.setDataset(1, ranges);
    plot.setRenderer(1, lines);
  }

  private static void flat(BarRenderer bars, Color colour) {
    bars.setBarPainter(new StandardBarPainter());
    bars.setShadowVisible(false);
    bars.setSeriesPaint(0, colour);
  }
}
