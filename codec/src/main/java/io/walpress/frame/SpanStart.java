package io.walpress.frame;

import org.jspecify.annotations.Nullable;

/**
 * What a span's encoder starts from.
 *
 * @param series the same object for spans that follow each other in one log. An encoder carries
 *     what it has learned, which may show the data, only from one of them to the next.
 */
public record SpanStart(Object series, @Nullable Dictionary dictionary) {}
