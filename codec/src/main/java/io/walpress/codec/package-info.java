/** What a codec is, and the buffers that all codecs share. */
@NullMarked
package io.walpress.codec;

import org.jspecify.annotations.NullMarked;
