/** Sampling a log, training a dictionary on it, and deciding whether that pays. */
@NullMarked
package io.walpress.dictionary;

import org.jspecify.annotations.NullMarked;
