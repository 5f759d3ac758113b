/** From the raw topic to frames, without Flink: what is read, and how it is compressed. */
@NullMarked
package io.walpress.compress;

import org.jspecify.annotations.NullMarked;
