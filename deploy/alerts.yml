# docs/operations.md says what to do about each.
groups:
  - name: walpress
    rules:
      - alert: WalpressGap
        expr: sum by (topic) (walpress_gaps) > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.topic }}: records expired before they were compressed"

      - alert: WalpressInputAboutToExpire
        # Within an hour, or with more than half of the retention used.
        expr: >-
          min by (topic) (
            (walpress_seconds_to_expiry < 3600 and walpress_lag_seconds > 60)
            or walpress_seconds_to_expiry < walpress_lag_seconds)
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.topic }}: Kafka will soon drop records that are not compressed"

      - alert: WalpressPartitionStopped
        expr: sum by (topic) (walpress_stopped_partitions) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.topic }}: compression of a partition has stopped"

      - alert: WalpressMarkStuck
        expr: sum by (topic) (walpress_stuck_partitions) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.topic }}: frames are written but cannot be read back"

      # A job that is down or cut off reports no lag, so its silence is an alert too.
      - alert: WalpressTopicUnwatched
        expr: >-
          time() - min by (topic) (walpress_measured_timestamp_seconds) > 120
          or time() - max by (topic) (max_over_time(walpress_measured_timestamp_seconds[1d])) > 120
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.topic }}: the job is down, or cannot reach Kafka"

      - alert: WalpressJobAbsent
        expr: absent(walpress_measured_timestamp_seconds)
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: no job reports on any topic

      - alert: WalpressJobRestarting
        expr: max(increase(walpress_job_restarts[15m])) > 3
        labels: {severity: warning}
        annotations:
          summary: the job keeps restarting

      - alert: WalpressLagging
        expr: max by (topic) (walpress_lag_seconds) > 600
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.topic }}: compression is more than ten minutes behind"

      - alert: WalpressIngestDown
        expr: >-
          max by (topic) (last_over_time(walpress_ingest_connected[1d]))
          unless max by (topic) (walpress_ingest_connected) == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.topic }}: no ingester is streaming, and WAL piles up on the server"

      - alert: WalpressSlotLag
        # Keep this well below the server's max_slot_wal_keep_size.
        expr: max by (topic) (walpress_ingest_slot_lag_bytes) > 2 ^ 30
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.topic }}: over 1 GiB of WAL is on the server and not in Kafka"

      - alert: WalpressTargetDown
        expr: up{job=~"walpress|flink"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped"
