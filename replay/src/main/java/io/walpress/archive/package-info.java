/** A topic as an archive of one PostgreSQL cluster's WAL: by timeline, LSN and file name. */
@NullMarked
package io.walpress.archive;

import org.jspecify.annotations.NullMarked;
