/** Streams WAL from a server through a physical replication slot. */
@NullMarked
package io.walpress.ingest.postgres;

import org.jspecify.annotations.NullMarked;
