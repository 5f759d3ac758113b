/** Puts WAL into the raw topic, once, and never over other bytes. */
@NullMarked
package io.walpress.ingest;

import org.jspecify.annotations.NullMarked;
