/** What the job measures. */
@NullMarked
package io.walpress.metrics;

import org.jspecify.annotations.NullMarked;
