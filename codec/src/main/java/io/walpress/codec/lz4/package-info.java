/** The codec that is cheapest to decode. */
@NullMarked
package io.walpress.codec.lz4;

import org.jspecify.annotations.NullMarked;
