/**
 * Codes short byte strings, <em>rows</em>, against the last row of their <em>table</em>. It knows
 * nothing of PostgreSQL.
 *
 * <p>The encoder samples each table and now and then sends a {@code Plan}: which fields change, and
 * what each can be predicted from. What the plan gets wrong is patched, and what it leaves out goes
 * to a stream of loose bytes. Any plan is therefore correct, and only the encoder has to be clever.
 */
@NullMarked
package io.walpress.codec.wal.rows;

import org.jspecify.annotations.NullMarked;
