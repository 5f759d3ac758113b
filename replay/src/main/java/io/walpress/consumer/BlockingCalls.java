package io.walpress.consumer;

import io.walpress.codec.WalpressException;
import io.walpress.topics.UnavailableException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.WakeupException;

/**
 * Makes a call that may block in any of several clients end as one of KafkaConsumer's would: woken
 * once for each wake-up, retried until its timeout, and failing with Kafka's own exceptions.
 */
final class BlockingCalls {
  /** A wake-up that is on its way to the user, perhaps through a rebalance listener. */
  private static final class Delivered extends WakeupException {
    private static final long serialVersionUID = 1;
  }

  private final AtomicBoolean woken = new AtomicBoolean();

  /** Precedes the waking of the clients themselves. Any thread may call it. */
  void wakeup() {
    woken.set(true);
  }

  <T> T call(Duration timeout, Supplier<T> call) {
    long start = System.nanoTime();
    while (true) {
      if (woken.getAndSet(false)) {
        throw new Delivered();
      }
      try {
        return call.get();
      } catch (Delivered e) {
        throw e;
      } catch (WakeupException e) {
        // Either it is delivered above, or it has been already and another client had kept it.
      } catch (UnavailableException e) {
        if (Duration.ofNanos(System.nanoTime() - start).compareTo(timeout) >= 0) {
          throw new TimeoutException(e.getMessage(), e);
        }
      } catch (WalpressException e) {
        throw e.getCause() instanceof KafkaException kafkas ? kafkas : e;
      }
    }
  }

  void run(Duration timeout, Runnable call) {
    call(
        timeout,
        () -> {
          call.run();
          return this;
        });
  }
}
