/** The keeper, which moves the mark, and trimming, which must agree with it. */
@NullMarked
package io.walpress.keeper;

import org.jspecify.annotations.NullMarked;
