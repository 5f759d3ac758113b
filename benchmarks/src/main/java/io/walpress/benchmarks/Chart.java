package io.walpress.benchmarks;

import java.util.List;
import java.util.Locale;

/** Ratio against encoding speed, as SVG. The speed axis is logarithmic. */
final class Chart {
  private static final int LEFT = 60;
  private static final int RIGHT = 610;
  private static final int TOP = 50;
  private static final int BOTTOM = 330;
  private static final int DECADES = 4;
  private static final int RATIO_LINES = 4;

  /** A compressor, with its speed in MB/s. */
  record Point(String name, double speed, double ratio) {}

  private final StringBuilder svg = new StringBuilder();

  private Chart() {}

  /** Draws the points, the first one highlighted. Title and names are XML as they stand. */
  static String svg(String title, List<Point> points) {
    Chart chart = new Chart();
    chart.add(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 640 380' font-family='sans-serif' font-size='13'>");
    chart.add("<rect width='640' height='380' fill='white'/>");
    chart.add("<text x='%d' y='28' font-size='16' font-weight='bold'>%s</text>", LEFT, title);
    double highest = points.stream().mapToDouble(Point::ratio).max().orElseThrow();
    int step = (int) Math.ceil(highest * 1.1 / RATIO_LINES);
    chart.axes(step);
    for (int i = 0; i < points.size(); i++) {
      Point point = points.get(i);
      double x = x(point.speed);
      double y = y(point.ratio / step);
      String colour = i == 0 ? "#c2410c" : "#475569";
      chart.add("<circle cx='%.1f' cy='%.1f' r='%d' fill='%s'/>", x, y, i == 0 ? 7 : 5, colour);
      // The labels of neighbours go different ways.
      boolean left = point.name.equals("zstd -3");
      int drop = point.name.equals("zstd -19") ? 18 : 4;
      chart.add(
          "<text x='%.1f' y='%.1f' text-anchor='%s' fill='%s'>%s: %s</text>",
          x + (left ? -11 : 11),
          y + drop,
          left ? "end" : "start",
          colour,
          point.name,
          Table.format(point.ratio));
    }
    return chart.svg + "</svg>\n";
  }

  private void axes(int ratioStep) {
    for (int i = 0; i <= DECADES; i++) {
      double x = x(Math.pow(10, i));
      add("<path d='M%.1f %dV%d' stroke='#e2e8f0'/>", x, TOP, BOTTOM);
      add(
          "<text x='%.1f' y='%d' text-anchor='middle'>%,.0f</text>",
          x, BOTTOM + 18, Math.pow(10, i));
    }
    for (int i = 0; i <= RATIO_LINES; i++) {
      add("<path d='M%d %.1fH%d' stroke='#e2e8f0'/>", LEFT, y(i), RIGHT);
      add("<text x='%d' y='%.1f' text-anchor='end'>%d</text>", LEFT - 8, y(i) + 4, i * ratioStep);
    }
    add(
        "<text x='%d' y='370' text-anchor='middle'>Encoding speed on one core, MB/s</text>",
        (LEFT + RIGHT) / 2);
    add(
        "<text transform='translate(20 %d) rotate(-90)' text-anchor='middle'>Original ÷ compressed size</text>",
        (TOP + BOTTOM) / 2);
  }

  private static double x(double speed) {
    return LEFT + (RIGHT - LEFT) * Math.max(0, Math.log10(speed)) / DECADES;
  }

  private static double y(double lines) {
    return BOTTOM - (BOTTOM - TOP) * lines / RATIO_LINES;
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency for one method.
  private void add(String format, Object... values) {
    svg.append(String.format(Locale.ROOT, format, values)).append('\n');
  }
}
