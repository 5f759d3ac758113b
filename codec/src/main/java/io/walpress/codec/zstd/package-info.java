/** The codec for any bytes. */
@NullMarked
package io.walpress.codec.zstd;

import org.jspecify.annotations.NullMarked;
