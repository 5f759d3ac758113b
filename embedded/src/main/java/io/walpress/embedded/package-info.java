/** Real servers, started on loopback by this process. */
@NullMarked
package io.walpress.embedded;

import org.jspecify.annotations.NullMarked;
