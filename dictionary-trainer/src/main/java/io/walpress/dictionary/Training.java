package io.walpress.dictionary;

import io.walpress.catalog.EntryKind;
import io.walpress.codec.ByteReader;
import io.walpress.codec.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * The record of one decision about a topic's dictionary.
 *
 * @param dictionary the name of the one that was adopted, if any
 * @param topicBytes how much the topic had had by then
 * @param sinceBytes how much it had had when its content last changed
 */
public record Training(
    long time, @Nullable String dictionary, Decision decision, long topicBytes, long sinceBytes) {

  /** In the dictionaries topic, named by time. */
  static final EntryKind<Training> KIND =
      new EntryKind<>("training", Training::write, Training::read);

  private void write(Bytes out) {
    Decision.Figures figures = decision.figures();
    out.putVarint(time);
    EntryKind.putText(dictionary == null ? "" : dictionary, out);
    out.putVarint(decision.verdict().ordinal());
    EntryKind.putText(decision.reason(), out);
    EntryKind.putText(decision.codec(), out);
    out.putVarint(figures.trainingBytes());
    out.putVarint(figures.testBytes());
    out.putVarint(figures.spanBytes());
    out.putVarint(figures.withNone());
    out.putVarint(figures.withCurrent());
    out.putVarint(figures.withCandidate());
    out.putVarint(figures.candidateBytes());
    out.putVarint(decision.expectedBytes());
    out.putVarint(topicBytes);
    out.putVarint(sinceBytes);
  }

  private static Training read(ByteReader in) {
    long time = in.getVarint();
    String dictionary = EntryKind.getText(in);
    Decision.Verdict[] verdicts = Decision.Verdict.values();
    Decision decision =
        new Decision(
            verdicts[Math.min(in.getCount(Integer.MAX_VALUE), verdicts.length - 1)],
            EntryKind.getText(in),
            EntryKind.getText(in),
            new Decision.Figures(
                in.getVarint(),
                in.getVarint(),
                in.getVarint(),
                in.getVarint(),
                in.getVarint(),
                in.getVarint(),
                in.getVarint()),
            in.getVarint());
    return new Training(
        time, dictionary.isEmpty() ? null : dictionary, decision, in.getVarint(), in.getVarint());
  }
}
