package io.walpress.benchmarks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A Markdown table of named rows of numbers. */
final class Table {
  private final List<String> headings;
  private final List<String> names = new ArrayList<>();
  private final List<double[]> rows = new ArrayList<>();

  /** The first heading is that of the names. */
  Table(String... headings) {
    this.headings = List.of(headings);
  }

  void add(String name, double... values) {
    if (values.length != headings.size() - 1) {
      throw new IllegalArgumentException(values.length + " values under " + headings);
    }
    names.add(name);
    rows.add(values);
  }

  /** The geometric mean of each column so far. */
  double[] means() {
    return IntStream.range(0, headings.size() - 1)
        .mapToDouble(i ->
            Math.exp(rows.stream().mapToDouble(row -> Math.log(row[i])).average().orElseThrow()))
        .toArray();
  }

  /** Ends the table with a row of {@link #means}. */
  Table withMeans() {
    add("**Geometric mean**", means());
    return this;
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder("| " + String.join(" | ", headings) + " |\n");
    text.append("|---|").append("--:|".repeat(headings.size() - 1));
    for (int i = 0; i < rows.size(); i++) {
      String cells =
          Arrays.stream(rows.get(i)).mapToObj(Table::format).collect(Collectors.joining(" | "));
      text.append("\n| ")
          .append(names.get(i).replace("|", "\\|"))
          .append(" | ")
          .append(cells)
          .append(" |");
    }
    return text.toString();
  }

  /** Three digits that count, or all before the point. */
  static String format(double value) {
    return String.format(
        Locale.ROOT, value >= 100 ? "%,.0f" : value >= 10 ? "%.1f" : "%.2f", value);
  }
}
