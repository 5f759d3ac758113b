/** Frames in a file, as {@code docs/format-file.md} describes. */
@NullMarked
package io.walpress.file;

import org.jspecify.annotations.NullMarked;
