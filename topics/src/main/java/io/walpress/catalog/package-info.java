/** What is known about a log: marks, gaps, where its WAL lies, and its dictionaries. */
@NullMarked
package io.walpress.catalog;

import org.jspecify.annotations.NullMarked;
