/** The codec for PostgreSQL's write-ahead log. */
@NullMarked
package io.walpress.codec.wal;

import org.jspecify.annotations.NullMarked;
