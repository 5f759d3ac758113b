/** Measurements of walpress beside its peers, which {@code benchmarks/run} starts. */
@NullMarked
package io.walpress.benchmarks;

import org.jspecify.annotations.NullMarked;
