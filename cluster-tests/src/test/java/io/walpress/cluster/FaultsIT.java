package io.walpress.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.walpress.cluster.FaultRun.Fault;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** No record is lost, doubled, reordered or changed, whatever befalls the processes. */
class FaultsIT {
  /** Longer than a producer keeps trying, which is two minutes. */
  private static final Duration OUTAGE = Duration.ofSeconds(130);

  @Test
  @Timeout(value = 10, unit = TimeUnit.MINUTES)
  void logIsExactAfterAFewFaults() throws Exception {
    try (Processes processes = new Processes("few-faults");
        FaultRun run = new FaultRun(processes, 500)) {
      run.inflict(
          List.of(new Fault("kill a broker", run.kafka::killBroker)),
          run.shuffled(
              1,
              new Fault("pause a TaskManager", run.flink::pauseTaskManager),
              new Fault("kill the JobManager", run.flink::killJobManager)));
      run.check(20_000);
    }
  }

  @Test
  @Tag("long")
  @Timeout(value = 40, unit = TimeUnit.MINUTES)
  void logIsExactAfterFiftyFaultsAndAMillionRecords() throws Exception {
    try (Processes processes = new Processes("many-faults");
        FaultRun run = new FaultRun(processes, 1500)) {
      Fault killBroker = new Fault("kill a broker", run.kafka::killBroker);
      Fault pauseBroker = new Fault("pause a broker", run.kafka::pauseBroker);
      Fault[] onFlink = {
        new Fault("kill a TaskManager", run.flink::killTaskManager),
        new Fault("pause a TaskManager", run.flink::pauseTaskManager),
        new Fault("kill the JobManager", run.flink::killJobManager),
        new Fault("rescale", run.flink::rescale),
        new Fault("restart without state", run.flink::restartWithoutState)
      };

      run.inflict(run.shuffled(7, killBroker, pauseBroker), run.shuffled(2, onFlink));
      run.inflict(
          List.of(new Fault("all brokers down", () -> run.kafka.killAll(run.load, OUTAGE))),
          List.of());
      run.inflict(
          run.shuffled(6, killBroker, pauseBroker),
          List.of(new Fault("all of Flink down", () -> run.flink.killAll(OUTAGE))));
      run.inflict(run.shuffled(4, killBroker, pauseBroker), run.shuffled(1, onFlink));

      assertThat(run.faults()).isGreaterThanOrEqualTo(50);
      run.check(1_000_000);
      run.show("status");
      run.show("verify");
    }
  }
}
