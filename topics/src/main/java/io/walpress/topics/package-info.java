/** The Kafka topics that hold a log, and the one door through which we read and write them. */
@NullMarked
package io.walpress.topics;

import org.jspecify.annotations.NullMarked;
