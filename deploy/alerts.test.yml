# promtool test rules deploy/alerts.test.yml
rule_files: [alerts.yml]

tests:
  - name: a healthy pipeline is quiet, also with a short retention
    interval: 1m
    input_series:
      - {series: 'walpress_measured_timestamp_seconds{topic="a"}', values: '0+60x30'}
      - {series: 'walpress_gaps{topic="a"}', values: '0x30'}
      - {series: 'walpress_stopped_partitions{topic="a"}', values: '0x30'}
      - {series: 'walpress_stuck_partitions{topic="a"}', values: '0x5 1 0x20'}
      - {series: 'walpress_lag_seconds{topic="a"}', values: '5x30'}
      - {series: 'walpress_seconds_to_expiry{topic="a"}', values: '1795x30'}
      - {series: 'walpress_ingest_connected{topic="a"}', values: '1x30'}
      - {series: 'walpress_ingest_connected{topic="a", instance="spare"}', values: '0x30'}
      - {series: 'walpress_ingest_slot_lag_bytes{topic="a"}', values: '8192x30'}
      - {series: 'walpress_job_restarts', values: '0x10 1x20'}
      - {series: 'up{job="flink"}', values: '1x30'}
    promql_expr_test:
      - expr: &firing count by (alertname, topic) (ALERTS{alertstate="firing"})
        eval_time: 6m
        exp_samples: []
      - expr: *firing
        eval_time: 20m
        exp_samples: []

  - name: gaps, stopped and stuck partitions
    interval: 1m
    input_series:
      - {series: 'walpress_measured_timestamp_seconds{topic="a"}', values: '0+60x30'}
      - {series: 'walpress_gaps{topic="a"}', values: '1x30'}
      - {series: 'walpress_stopped_partitions{topic="b"}', values: '1x30'}
      - {series: 'walpress_stuck_partitions{topic="c"}', values: '1x30'}
    promql_expr_test:
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="WalpressGap", topic="a"}', value: 1}
          - {labels: '{alertname="WalpressPartitionStopped", topic="b"}', value: 1}
          - {labels: '{alertname="WalpressMarkStuck", topic="c"}', value: 1}

  - name: lag that eats the retention
    interval: 1m
    input_series:
      - {series: 'walpress_measured_timestamp_seconds{topic="a"}', values: '0+60x30'}
      - {series: 'walpress_lag_seconds{topic="a"}', values: '0+60x30'}
      - {series: 'walpress_seconds_to_expiry{topic="a"}', values: '4200-60x30'}
      - {series: 'walpress_lag_seconds{topic="b"}', values: '400000x30'}
      - {series: 'walpress_seconds_to_expiry{topic="b"}', values: '200000x30'}
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - {labels: '{alertname="WalpressInputAboutToExpire", topic="b"}', value: 1}
      - expr: *firing
        eval_time: 25m
        exp_samples:
          - {labels: '{alertname="WalpressInputAboutToExpire", topic="a"}', value: 1}
          - {labels: '{alertname="WalpressInputAboutToExpire", topic="b"}', value: 1}
          - {labels: '{alertname="WalpressLagging", topic="a"}', value: 1}
          - {labels: '{alertname="WalpressLagging", topic="b"}', value: 1}

  - name: one task is cut off from Kafka
    interval: 1m
    input_series:
      - {series: 'walpress_measured_timestamp_seconds{topic="a"}', values: '0+60x30'}
      - {series: 'walpress_measured_timestamp_seconds{topic="a", subtask_index="1"}', values: '0x30'}
    promql_expr_test:
      - expr: *firing
        eval_time: 7m
        exp_samples:
          - {labels: '{alertname="WalpressTopicUnwatched", topic="a"}', value: 1}

  - name: the job is gone
    interval: 1m
    input_series:
      - {series: 'walpress_measured_timestamp_seconds{topic="a"}', values: '0 60 stale'}
      - {series: 'up{job="flink"}', values: '1 1 0x30'}
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="WalpressTopicUnwatched", topic="a"}', value: 1}
          - {labels: '{alertname="WalpressJobAbsent"}', value: 1}
          - {labels: '{alertname="WalpressTargetDown"}', value: 1}

  - name: the job restarts
    interval: 1m
    input_series:
      - {series: 'walpress_measured_timestamp_seconds{topic="a"}', values: '0+60x30'}
      - {series: 'walpress_job_restarts', values: '0+1x30'}
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="WalpressJobRestarting"}', value: 1}

  - name: ingest is disconnected, gone or behind
    interval: 1m
    input_series:
      - {series: 'walpress_measured_timestamp_seconds{topic="a"}', values: '0+60x30'}
      - {series: 'walpress_ingest_connected{topic="a"}', values: '1 0x30'}
      - {series: 'walpress_ingest_connected{topic="b"}', values: '1 stale'}
      - {series: 'walpress_ingest_slot_lag_bytes{topic="c"}', values: '2e9x30'}
    promql_expr_test:
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="WalpressIngestDown", topic="a"}', value: 1}
          - {labels: '{alertname="WalpressIngestDown", topic="b"}', value: 1}
          - {labels: '{alertname="WalpressSlotLag", topic="c"}', value: 1}
