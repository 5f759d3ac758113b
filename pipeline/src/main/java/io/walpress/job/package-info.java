/** The Flink job, which gives the compressor, the keeper and the trainer their threads. */
@NullMarked
package io.walpress.job;

import org.jspecify.annotations.NullMarked;
