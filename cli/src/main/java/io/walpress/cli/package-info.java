/** The {@code walpress} command. */
@NullMarked
package io.walpress.cli;

import org.jspecify.annotations.NullMarked;
