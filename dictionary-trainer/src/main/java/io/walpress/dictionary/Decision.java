package io.walpress.dictionary;

import java.util.Locale;

/**
 * Whether a new dictionary pays, and the figures that say so. It holds none of the log's data.
 *
 * @param reason the verdict in one line, for people
 * @param codec the name of the codec that the candidate is for
 * @param expectedBytes the input over which a dictionary has to repay its own size
 */
public record Decision(
    Verdict verdict, String reason, String codec, Figures figures, long expectedBytes) {
  /** The share of the stored size that a candidate has to save. */
  public static final double MIN_WIN = 0.05;

  /** What came of a training. Its record stores the position in this list. */
  public enum Verdict {
    ADOPTED,
    SAMPLE_TOO_SMALL,
    WIN_TOO_SMALL,
    DOES_NOT_REPAY,
    AT_CAP,

    /** For a reason that only a later release knows. It is never written. */
    DECLINED
  }

  /**
   * Sizes in bytes. The three stored sizes are those of the test part, with frame headers.
   *
   * @param spanBytes the mean length of the test part's spans
   * @param withCurrent the same as {@code withNone} if there is no current dictionary
   * @param withCandidate the same as {@code withNone} if none could be trained
   * @param candidateBytes the candidate's own stored size
   */
  public record Figures(
      long trainingBytes,
      long testBytes,
      long spanBytes,
      long withNone,
      long withCurrent,
      long withCandidate,
      long candidateBytes) {

    /** The share that the candidate saves against the better of the current dictionary and none. */
    public double win() {
      return testBytes == 0 ? 0 : (double) saving() / Math.min(withNone, withCurrent);
    }

    /** What the candidate saves on that much input, less its own size. */
    public double netSaving(long inputBytes) {
      return (double) saving() * inputBytes / Math.max(1, testBytes) - candidateBytes;
    }

    Figures withCandidate(long storedBytes, long ownBytes) {
      return new Figures(
          trainingBytes, testBytes, spanBytes, withNone, withCurrent, storedBytes, ownBytes);
    }

    private long saving() {
      return Math.min(withNone, withCurrent) - withCandidate;
    }
  }

  /** Judges the figures of a candidate, or of a sample that gave none. */
  static Decision of(String codec, Figures figures, long expectedBytes) {
    Verdict verdict;
    String reason;
    String saves =
        String.format(
            Locale.ROOT,
            "it saves %.1f%% against %s",
            100 * figures.win(),
            figures.withCurrent() < figures.withNone()
                ? "the current dictionary"
                : "no dictionary");
    if (figures.candidateBytes() == 0) {
      verdict = Verdict.SAMPLE_TOO_SMALL;
      reason = "the sample is too small to train on one part and test on another";
    } else if (figures.win() < MIN_WIN) {
      verdict = Verdict.WIN_TOO_SMALL;
      reason = saves + ", and needs " + Math.round(100 * MIN_WIN) + "%";
    } else if (figures.netSaving(expectedBytes) < 0) {
      verdict = Verdict.DOES_NOT_REPAY;
      reason = saves + ", which does not repay its own size on the input expected";
    } else {
      verdict = Verdict.ADOPTED;
      reason = saves;
    }
    return new Decision(verdict, reason, codec, figures, expectedBytes);
  }

  /** This decision, overruled because the topic keeps as many dictionaries as it may. */
  Decision atCap(int cap) {
    String why = reason + ", but " + cap + " dictionaries are still needed; trim the topic";
    return new Decision(Verdict.AT_CAP, why, codec, figures, expectedBytes);
  }

  public boolean adopted() {
    return verdict == Verdict.ADOPTED;
  }
}
