/** Lines of text into the raw topic. */
@NullMarked
package io.walpress.ingest.lines;

import org.jspecify.annotations.NullMarked;
