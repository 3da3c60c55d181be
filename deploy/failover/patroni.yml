# The same file on each of the three store hosts. What differs comes from variables:
#   PATRONI_NAME=store1
#   PATRONI_RESTAPI_LISTEN=10.0.0.11:8008     PATRONI_RESTAPI_CONNECT_ADDRESS=10.0.0.11:8008
#   PATRONI_POSTGRESQL_LISTEN=10.0.0.11:5432  PATRONI_POSTGRESQL_CONNECT_ADDRESS=10.0.0.11:5432
#   PATRONI_POSTGRESQL_DATA_DIR, PATRONI_POSTGRESQL_BIN_DIR
#   PATRONI_SUPERUSER_PASSWORD, PATRONI_REPLICATION_PASSWORD
#   PATRONI_RESTAPI_USERNAME, PATRONI_RESTAPI_PASSWORD
scope: pyramid

etcd3:
  # Only the local etcd, so that Patroni never waits for a lost host's.
  hosts: 127.0.0.1:2379
  use_proxies: true

bootstrap:
  # Read once, when the cluster is made. Later, use `patronictl edit-config`.
  dcs:
    # A silent primary is replaced after this many seconds. Patroni allows no fewer.
    ttl: 20
    loop_wait: 2
    retry_timeout: 5
    # A primary whose Postgres has crashed is replaced at once.
    primary_start_timeout: 0
    # A commit waits for either standby. With neither, nothing is acknowledged.
    synchronous_mode: quorum
    synchronous_mode_strict: true
    postgresql:
      use_pg_rewind: true
      remove_data_directory_on_rewind_failure: true
      parameters:
        max_connections: 300
        log_error_verbosity: terse # The detail of a failed row could hold a secret seed.
        # Ends the sessions of an app host that has vanished.
        tcp_keepalives_idle: 20
        tcp_keepalives_interval: 5
        tcp_keepalives_count: 3
      pg_hba:
        - local all all peer
        - host all all samenet scram-sha-256
        - host replication replicator samenet scram-sha-256
  initdb:
    - encoding: UTF8
    - data-checksums

postgresql:
  authentication:
    superuser: { username: postgres }
    replication: { username: replicator }
