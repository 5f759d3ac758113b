global:
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  # walpress ingest postgres, run and local, each with --metrics-port.
  - job_name: walpress
    static_configs:
      - targets: ["ingest:9400"]

  - job_name: flink
    static_configs:
      - targets: ["jobmanager:9249", "taskmanager1:9249", "taskmanager2:9249"]
    # Flink puts its scopes in front of a name. The alerts and the dashboard use the short names.
    metric_relabel_configs:
      - source_labels: [__name__]
        regex: flink_taskmanager_job_task_operator_walpress_topic_(?:codec_|verdict_)?(.+)
        target_label: __name__
        replacement: walpress_$1
      - source_labels: [__name__, job_name]
        regex: flink_jobmanager_job_numRestarts;walpress.*
        target_label: __name__
        replacement: walpress_job_restarts
