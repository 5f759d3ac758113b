# The whole pipeline on one machine, to try it: docker compose up --build
# Grafana is on http://127.0.0.1:3000, Flink on :8081, Prometheus on :9090 and Kafka on :9092.
name: walpress

x-health: &health
  interval: 5s
  timeout: 10s
  retries: 30

x-walpress: &walpress
  build: {context: ., target: walpress}
  restart: unless-stopped

x-flink: &flink
  build: {context: ., target: flink}
  restart: unless-stopped
  environment:
    FLINK_PROPERTIES: |
      jobmanager.rpc.address: jobmanager
      rest.address: jobmanager
      taskmanager.numberOfTaskSlots: 2
      taskmanager.memory.managed.size: 0
      taskmanager.memory.task.off-heap.size: 256m
      metrics.reporter.prom.factory.class: org.apache.flink.metrics.prometheus.PrometheusReporterFactory
      metrics.reporter.prom.port: 9249
      metrics.reporter.prom.filterLabelValueCharacters: false

x-taskmanager: &taskmanager
  <<: *flink
  command: [taskmanager]
  depends_on:
    jobmanager: {condition: service_healthy}
  healthcheck:
    <<: *health
    test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/9249"]

services:
  postgres:
    image: postgres:17.6
    restart: unless-stopped
    # The limit keeps a stopped ingester's slot from filling the disk.
    command: [postgres, -c, max_slot_wal_keep_size=10GB]
    environment:
      POSTGRES_PASSWORD: &password ${POSTGRES_PASSWORD:-walpress}
    volumes:
      - postgres:/var/lib/postgresql/data
      - ./deploy/allow-replication.sh:/docker-entrypoint-initdb.d/allow-replication.sh:ro
    ports: ["127.0.0.1:5432:5432"]
    healthcheck:
      <<: *health
      test: [CMD, pg_isready, --host, 127.0.0.1]

  load:
    image: postgres:17.6
    command: [sh, -c, "pgbench --initialize --scale 5 && pgbench --client 4 --rate 200 --time 86400"]
    environment:
      PGHOST: postgres
      PGUSER: postgres
      PGPASSWORD: *password
    depends_on:
      ingest: {condition: service_healthy}

  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: INSIDE://:19092,HOST://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      # With no replica, only the disk keeps an acknowledged write through a power failure.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: 1
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes:
      - kafka:/var/lib/kafka/data
    ports: ["127.0.0.1:9092:9092"]
    healthcheck:
      <<: *health
      test: [CMD, /opt/kafka/bin/kafka-cluster.sh, cluster-id, --bootstrap-server, "kafka:19092"]
      interval: 15s

  ingest:
    <<: *walpress
    command: >-
      ingest postgres --bootstrap-server kafka:19092 --topic wal
      --metrics-host 0.0.0.0 --metrics-port 9400 postgresql://postgres@postgres:5432
    environment:
      PGPASSWORD: *password
    depends_on:
      kafka: {condition: service_healthy}
      postgres: {condition: service_healthy}
    healthcheck:
      <<: *health
      test: [CMD-SHELL, "wget -qO- http://127.0.0.1:9400/metrics | grep -q '^walpress_ingest_connected.* 1'"]

  jobmanager:
    <<: *flink
    command: [jobmanager]
    ports: ["127.0.0.1:8081:8081"]
    healthcheck:
      <<: *health
      test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/8081"]

  taskmanager1: *taskmanager
  taskmanager2: *taskmanager

  # The client stays attached. When the JobManager loses the job, it fails and submits it again.
  job:
    <<: *flink
    command: >-
      flink run --shutdownOnAttachedExit --parallelism 2 /opt/walpress-job.jar
      --bootstrap-server kafka:19092 --topic wal --keep-raw 5m --retrain-every 1m
    depends_on:
      ingest: {condition: service_healthy}
      taskmanager1: {condition: service_healthy}
      taskmanager2: {condition: service_healthy}

  # docker compose logs -f replay
  replay:
    <<: *walpress
    command: replay --bootstrap-server kafka:19092 --topic wal --follow --format wal
    depends_on:
      ingest: {condition: service_healthy}
    logging:
      driver: json-file
      options: {max-size: 10m}

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    volumes:
      - ./deploy/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./deploy/alerts.yml:/etc/prometheus/alerts.yml:ro
    ports: ["127.0.0.1:9090:9090"]
    healthcheck:
      <<: *health
      test: [CMD, wget, -qO-, "http://127.0.0.1:9090/-/ready"]

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/walpress.json
    volumes:
      - ./deploy/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./deploy/grafana/dashboards:/etc/grafana/dashboards:ro
    ports: ["127.0.0.1:3000:3000"]
    depends_on:
      prometheus: {condition: service_healthy}
    healthcheck:
      <<: *health
      test: [CMD, wget, -qO-, "http://127.0.0.1:3000/api/health"]

volumes:
  kafka:
  postgres:
