/** Frames and spans: the envelope around every codec, in topics and in files. */
@NullMarked
package io.walpress.frame;

import org.jspecify.annotations.NullMarked;
