/**
 * The codec for JSON events and log lines, whose format is {@code docs/format-text.md}.
 *
 * <p>Both directions keep the same {@link io.walpress.codec.text.Model}. Methods named {@code code}
 * are written once for both: they take what an encoder writes, which a decoder passes as 0, and
 * return what was coded. Nothing here may be shared by threads unless it says so.
 */
@NullMarked
package io.walpress.codec.text;

import org.jspecify.annotations.NullMarked;
