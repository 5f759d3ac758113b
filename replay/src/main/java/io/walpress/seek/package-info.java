/** Reading a log from any offset or time, out of frames and the raw tail. */
@NullMarked
package io.walpress.seek;

import org.jspecify.annotations.NullMarked;
