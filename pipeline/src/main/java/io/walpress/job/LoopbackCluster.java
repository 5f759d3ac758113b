package io.walpress.job;

import java.io.File;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.configuration.WebOptions;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.runtime.dispatcher.SessionDispatcherFactory;
import org.apache.flink.runtime.dispatcher.runner.DefaultDispatcherRunnerFactory;
import org.apache.flink.runtime.entrypoint.component.DefaultDispatcherResourceManagerComponentFactory;
import org.apache.flink.runtime.entrypoint.component.DispatcherResourceManagerComponentFactory;
import org.apache.flink.runtime.metrics.MetricRegistryConfiguration;
import org.apache.flink.runtime.metrics.MetricRegistryImpl;
import org.apache.flink.runtime.metrics.ReporterSetupBuilder;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.resourcemanager.StandaloneResourceManagerFactory;
import org.apache.flink.runtime.rest.ApplicationRestEndpointFactory;
import org.apache.flink.util.FileUtils;

/** A small MiniCluster that listens on loopback only, and takes no jobs from outside. */
final class LoopbackCluster extends MiniCluster {
  private static final String HOST = "127.0.0.1";

  private final List<MetricReporter> reporters;
  private final File webFolder;

  LoopbackCluster(Configuration flink, int slots, List<MetricReporter> reporters) {
    super(
        new MiniClusterConfiguration.Builder()
            .setConfiguration(confine(flink))
            .setCommonBindAddress(HOST)
            .setNumSlotsPerTaskManager(slots)
            .build());
    this.reporters = reporters;
    this.webFolder = new File(getConfiguration().get(WebOptions.TMP_DIR));
  }

  @Override
  public CompletableFuture<Void> closeAsync() {
    return super.closeAsync()
        .whenComplete((none, failure) -> FileUtils.deleteDirectoryQuietly(webFolder));
  }

  @Override
  protected MetricRegistryImpl createMetricRegistry(Configuration flink, long messageBytes) {
    return new MetricRegistryImpl(
        MetricRegistryConfiguration.fromConfiguration(flink, messageBytes),
        reporters.stream()
            .map(
                reporter -> ReporterSetupBuilder.METRIC_SETUP_BUILDER.forReporter("ours", reporter))
            .toList());
  }

  private static Configuration confine(Configuration given) {
    Configuration flink = new Configuration(given);
    flink.set(RestOptions.ADDRESS, HOST);
    flink.set(RestOptions.BIND_ADDRESS, HOST);
    flink.set(RestOptions.BIND_PORT, "0");
    flink.set(JobManagerOptions.BIND_HOST, HOST);
    flink.set(TaskManagerOptions.BIND_HOST, HOST);
    flink.set(TaskManagerOptions.HOST, HOST);
    // The REST endpoint makes a folder for uploads in this one, and never removes it.
    flink.set(
        WebOptions.TMP_DIR,
        new File(flink.get(WebOptions.TMP_DIR), "walpress-" + UUID.randomUUID()).getPath());
    // Nothing is shuffled, so Flink's 64 MiB of network buffers would lie unused.
    flink.set(TaskManagerOptions.NETWORK_MEMORY_MIN, MemorySize.ofMebiBytes(4));
    flink.set(TaskManagerOptions.NETWORK_MEMORY_MAX, MemorySize.ofMebiBytes(4));
    return flink;
  }

  /** The usual REST endpoint would let any local user run code as ours. */
  @Override
  protected DispatcherResourceManagerComponentFactory
      createDispatcherResourceManagerComponentFactory() {
    return new DefaultDispatcherResourceManagerComponentFactory(
        DefaultDispatcherRunnerFactory.createSessionRunner(SessionDispatcherFactory.INSTANCE),
        StandaloneResourceManagerFactory.getInstance(),
        ApplicationRestEndpointFactory.INSTANCE);
  }
}
