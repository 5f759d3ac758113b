/** Kafka's Consumer interface over a compressed log. */
@NullMarked
package io.walpress.consumer;

import org.jspecify.annotations.NullMarked;
