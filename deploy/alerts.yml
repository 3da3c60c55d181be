# Prometheus rules. They do not watch disks, the proxy, etcd or Redis's replicas, which need
# exporters of their own. Scrape at least once a minute. The jobs' names matter; `patroni` is only
# for deploy/failover/:
#   scrape_configs:
#     - job_name: pyramid
#       static_configs: [{ targets: ["10.0.0.21:8000", "10.0.0.22:8000"] }]
#     - job_name: patroni
#       static_configs: [{ targets: ["10.0.0.11:8008", "10.0.0.12:8008", "10.0.0.13:8008"] }]
groups:
  - name: pyramid
    rules:
      - alert: PyramidDown
        expr: absent(up{job="pyramid"} == 1)
        for: 1m
        labels: { severity: page }
        annotations: { summary: No replica answers. }
      - alert: PyramidReplicaDown
        expr: up{job="pyramid"} == 0
        for: 2m
        labels: { severity: warning }
        annotations: { summary: "{{ $labels.instance }} does not answer." }
      - alert: PyramidWithoutPostgres
        # Errors between the last two scrapes, however far apart. With `rate`, a short window would
        # hold too few scrapes, and a long one would remember a failover after it was over.
        expr: irate(pyramid_store_errors_total{store="postgres"}[5m]) > 0
        for: 2m
        labels: { severity: page }
        annotations: { summary: "Postgres has been failing {{ $labels.instance }} for longer than a failover takes." }
      - alert: PyramidWithoutRedis
        expr: irate(pyramid_store_errors_total{store="redis"}[5m]) > 0
        for: 5m
        labels: { severity: warning }
        annotations: { summary: "{{ $labels.instance }} cannot use Redis, so opponents' moves arrive late." }
      - alert: PyramidFaults
        expr: sum(rate(pyramid_http_requests_total{status="500"}[5m])) > 0
        for: 10m
        labels: { severity: warning }
        annotations: { summary: Requests keep answering 500. The log has the causes. }
      - alert: PyramidSlowCommits
        expr: histogram_quantile(0.99, sum by (le) (rate(pyramid_move_batch_seconds_bucket[5m]))) > 0.25
        for: 10m
        labels: { severity: warning }
        annotations: { summary: Moves wait over 250 ms for Postgres's disk or standby. }
      - alert: PyramidBackupOverdue
        # The age is +Inf until the first backup.
        expr: min(pyramid_backup_age_seconds) > 26 * 3600
        for: 10m
        labels: { severity: warning }
        annotations: { summary: No backup has succeeded in the last 26 hours. }

  - name: patroni
    rules:
      - alert: PatroniDown
        expr: up{job="patroni"} == 0
        for: 2m
        labels: { severity: page }
        annotations: { summary: "{{ $labels.instance }} does not answer, so nothing is known of its Postgres." }
      - alert: PostgresWithoutPrimary
        expr: sum(patroni_primary{job="patroni"}) == 0
        for: 1m
        labels: { severity: page }
        annotations: { summary: Patroni has no standby that it may promote. }
      - alert: PostgresOnItsLastStandby
        expr: sum(patroni_postgres_streaming{job="patroni"}) < 2
        for: 5m
        labels: { severity: page }
        annotations: { summary: "A store host is out. With one more, play stops." }
