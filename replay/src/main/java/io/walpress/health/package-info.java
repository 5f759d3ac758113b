/** Whether a log is whole: at a glance, or by decoding all of it. */
@NullMarked
package io.walpress.health;

import org.jspecify.annotations.NullMarked;
