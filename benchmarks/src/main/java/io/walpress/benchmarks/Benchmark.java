package io.walpress.benchmarks;

/** One measurement, registered in {@link Benchmarks}. */
@FunctionalInterface
interface Benchmark {
  /** Measures, and prints Markdown through {@link Setup#print}. */
  void run(Setup setup) throws Exception;
}
