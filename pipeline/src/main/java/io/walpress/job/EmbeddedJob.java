package io.walpress.job;

import io.walpress.codec.WalpressException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.executiongraph.AccessExecutionGraph;
import org.apache.flink.runtime.executiongraph.AccessExecutionVertex;
import org.apache.flink.runtime.executiongraph.ErrorInfo;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The job, on a Flink MiniCluster inside this process. Threads may share it. */
public final class EmbeddedJob implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(EmbeddedJob.class);
  private static final Duration FAILURE_POLL = Duration.ofSeconds(2);
  private static final Duration START_POLL = Duration.ofMillis(20);

  private final MiniCluster cluster;
  private final JobID id;

  private EmbeddedJob(MiniCluster cluster, JobID id) {
    this.cluster = cluster;
    this.id = id;
  }

  /** Returns once the job's tasks are running. */
  public static EmbeddedJob start(JobConfig config, int parallelism) {
    return start(config, parallelism, new Configuration());
  }

  /** The same, with further settings for Flink, and reporters of its metrics. */
  public static EmbeddedJob start(
      JobConfig config, int parallelism, Configuration flink, MetricReporter... reporters) {
    Job.prepareTopics(config);
    return start(env -> Job.define(env, config), parallelism, flink, reporters);
  }

  /** Runs some other job the same way, for comparison. */
  public static EmbeddedJob start(
      Consumer<StreamExecutionEnvironment> definition,
      int parallelism,
      Configuration given,
      MetricReporter... reporters) {
    Configuration flink =
        new Configuration(given).set(CoreOptions.DEFAULT_PARALLELISM, parallelism);
    StreamExecutionEnvironment env = new StreamExecutionEnvironment(flink);
    definition.accept(env);
    JobGraph graph = env.getStreamGraph().getJobGraph();
    EmbeddedJob job =
        new EmbeddedJob(
            new LoopbackCluster(flink, parallelism, List.of(reporters)), graph.getJobID());
    try {
      job.cluster.start();
      job.cluster.submitJob(graph).get();
      job.awaitRunning();
      return job;
    } catch (Exception e) {
      job.close();
      throw failure("cannot start Flink", e);
    }
  }

  private void awaitRunning() throws ExecutionException, InterruptedException {
    while (true) {
      AccessExecutionGraph graph = cluster.getExecutionGraph(id).get();
      if (graph.getFailureInfo() != null) {
        throw failure("the job failed", graph.getFailureInfo().getException());
      }
      int running = 0;
      int others = 0;
      for (AccessExecutionVertex task : graph.getAllExecutionVertices()) {
        if (task.getExecutionState() == ExecutionState.RUNNING) {
          running++;
        } else {
          others++;
        }
      }
      if (running > 0 && others == 0) {
        return;
      }
      Thread.sleep(START_POLL.toMillis());
    }
  }

  /**
   * Waits while the job runs, and logs why it restarts when it does. Only Flink's giving up ends
   * it.
   */
  public void awaitEnd() throws InterruptedException {
    try {
      CompletableFuture<JobResult> result = cluster.requestJobResult(id);
      for (long reportedTime = 0; !result.isDone(); Thread.sleep(FAILURE_POLL.toMillis())) {
        ErrorInfo latest = latestFailure();
        if (latest != null && latest.getTimestamp() > reportedTime) {
          reportedTime = latest.getTimestamp();
          LOG.warn("{}", failure("the job restarts", latest.getException()).getMessage());
        }
      }
      if (result.get().getSerializedThrowable().isPresent()) {
        throw failure("the job failed", result.get().getSerializedThrowable().get());
      }
    } catch (ExecutionException e) {
      if (cluster.isRunning()) {
        throw failure("Flink failed", e);
      }
    }
  }

  private @Nullable ErrorInfo latestFailure() throws InterruptedException {
    List<ErrorInfo> failures = new ArrayList<>();
    try {
      AccessExecutionGraph graph = cluster.getExecutionGraph(id).get();
      for (AccessExecutionVertex task : graph.getAllExecutionVertices()) {
        task.getExecutionHistory()
            .getHistoricalExecutions()
            .forEach(attempt -> attempt.getFailureInfo().ifPresent(failures::add));
      }
    } catch (ExecutionException | IllegalStateException busyOrClosing) {
      return null;
    }
    return failures.stream().max(Comparator.comparingLong(ErrorInfo::getTimestamp)).orElse(null);
  }

  /** Flink itself, for those who want to fail a task or take a savepoint. */
  MiniCluster cluster() {
    return cluster;
  }

  JobID id() {
    return id;
  }

  private static WalpressException failure(String what, Throwable cause) {
    Throwable root = ExceptionUtils.stripExecutionException(cause);
    while (root.getCause() != null) {
      root = root.getCause();
    }
    return new WalpressException(what + ": " + root.getMessage(), cause);
  }

  /** Stops at once. What was not yet in a frame is still in the raw topic. */
  @Override
  public void close() {
    cluster.closeAsync().join();
  }
}
