/** What the command line and the job's jar share of their options. */
@NullMarked
package io.walpress.options;

import org.jspecify.annotations.NullMarked;
