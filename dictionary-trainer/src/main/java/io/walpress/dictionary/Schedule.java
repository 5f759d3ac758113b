package io.walpress.dictionary;

import io.walpress.catalog.Mark;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Says when to consider a new dictionary for a topic: periodically, and after a cooldown once the
 * topic has grown by a factor or its ratio has fallen. For one thread at a time.
 */
public final class Schedule {
  /** With less news there is nothing to learn, and a ratio is mostly chance. */
  private static final long MIN_NEWS_BYTES = 128 << 10;

  /** A ratio is taken over at least this many spans, since it rises within each. */
  private static final int MIN_WINDOW_SPANS = 4;

  private static final int GROWTH_FACTOR = 4;

  /** A ratio below this share of the best since the last such fall means other content. */
  private static final double DRIFT = 0.7;

  /** The cooldown is this part of the period: a minute of the default hour. */
  private static final int COOLDOWNS_PER_PERIOD = 60;

  /** Unless the period asks for more, training takes one part in this many of a core's time. */
  private static final int DUTY_CYCLE = 50;

  private final long periodMillis;
  private long trainedTime;
  private long trainedBytes;
  private long sinceBytes;
  private long coolTime;
  private Mark.@Nullable Totals windowStart;
  private double bestRatio;
  private boolean drifted;

  /** Goes on from the last training on record, with a cooldown first. */
  public Schedule(Duration period, @Nullable Training last, long now) {
    this.periodMillis = period.toMillis();
    this.trainedTime = last == null ? now : last.time();
    this.trainedBytes = last == null ? 0 : last.topicBytes();
    this.sinceBytes = last == null ? 0 : last.sinceBytes();
    this.coolTime = now + periodMillis / COOLDOWNS_PER_PERIOD;
  }

  /** Takes in the topic's totals, and says whether to train now. */
  public boolean isDue(Mark.Totals totals, long now) {
    watchRatio(totals);
    long bytes = totals.rawBytes();
    boolean grown = bytes - sinceBytes >= GROWTH_FACTOR * (trainedBytes - sinceBytes);
    return now >= coolTime
        && bytes - trainedBytes >= MIN_NEWS_BYTES
        && (drifted || grown || now - trainedTime >= periodMillis);
  }

  /** How much the topic had had when its ratio last fell. */
  public long sinceBytes() {
    return sinceBytes;
  }

  /** Notes an attempt, failed or not, on a topic of that size. */
  public void trained(long topicBytes, long startTime, long now) {
    trainedTime = now;
    trainedBytes = topicBytes;
    long rest = Math.min(periodMillis, (now - startTime) * DUTY_CYCLE);
    coolTime = now + Math.max(periodMillis / COOLDOWNS_PER_PERIOD, rest);
    drifted = false;
  }

  private void watchRatio(Mark.Totals totals) {
    Mark.Totals start = windowStart;
    if (start == null) {
      windowStart = totals;
      return;
    }
    long bytes = totals.rawBytes() - start.rawBytes();
    if (bytes < MIN_NEWS_BYTES || totals.spans() - start.spans() < MIN_WINDOW_SPANS) {
      return;
    }
    double ratio = (double) bytes / (totals.storedBytes() - start.storedBytes());
    if (ratio < bestRatio * DRIFT) {
      drifted = true;
      sinceBytes = start.rawBytes();
      bestRatio = ratio;
    }
    bestRatio = Math.max(bestRatio, ratio);
    windowStart = totals;
  }
}
