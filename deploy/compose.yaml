# Two replicas behind a TLS proxy. Put DOMAIN and POSTGRES_PASSWORD into deploy/.env, then:
#   docker compose up --build --detach --wait
name: pyramid-solitaire

# Docker's default driver never rotates a log. This one keeps five files of 20 MB, compressed.
x-logging: &logging
  driver: local

x-replica: &replica
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  environment:
    PYRAMID_DATABASE_URL: postgresql://pyramid@postgres/pyramid
    # Kept out of the URL, so that it may contain any character.
    PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in deploy/.env}
    PYRAMID_REDIS_URL: redis://redis
    PYRAMID_PUBLIC_URL: https://${DOMAIN:-localhost}
    PYRAMID_TRUSTED_PROXIES: 172.30.13.2
    PYRAMID_WORKERS: ${WORKERS:-1}
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
  networks: [front, stores]
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 20s
  logging: *logging
  restart: unless-stopped

services:
  app1: *replica
  app2: *replica

  backup:
    <<: *replica
    # Backs up whenever the newest backup is a day old, so a failed run is soon tried again, and
    # restarts do not push good backups out.
    entrypoint: [sh, -c]
    command:
      - |
        while true; do
          find backups -name 'pyramid-*.backup' -mmin -1440 2>/dev/null | grep -q . ||
            pyramid-solitaire backup backups --keep ${KEEP_BACKUPS:-14}
          sleep 600
        done
    volumes: ["backups:/data"]
    healthcheck: { disable: true }
    depends_on:
      app1: { condition: service_healthy } # It creates the tables.
    networks: [stores]

  proxy:
    image: caddy:2-alpine # 2.11.2 or later; see the Caddyfile.
    environment:
      DOMAIN: ${DOMAIN:-localhost}
      REPLICAS: app1:8000 app2:8000
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    networks:
      edge:
      front:
        ipv4_address: 172.30.13.2 # The one address whose X-Forwarded-For the replicas trust.
    logging: *logging
    restart: unless-stopped

  postgres:
    image: postgres:18-alpine
    # Terse, because the detail of a failed row could hold a secret seed.
    command: [postgres, -c, max_connections=300, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_USER: pyramid
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in deploy/.env}
    volumes: ["postgres:/var/lib/postgresql"]
    shm_size: 256mb
    healthcheck:
      # Over TCP: the server that sets up a new volume answers on its socket too early.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=pyramid]
      interval: 2s
      start_period: 60s
    networks: [stores]
    stop_grace_period: 60s
    logging: *logging
    restart: unless-stopped

  redis:
    image: redis:8-alpine
    # Nothing is saved, because all of Redis's data is rebuilt from Postgres.
    command: [redis-server, --save, "", --appendonly, "no"]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
    networks: [stores]
    logging: *logging
    restart: unless-stopped

networks:
  # The published ports lead here, since Docker prefers a network with both kinds of address.
  # Without IPv6 here, Docker would proxy IPv6 visitors, and they would all share its address.
  edge:
    enable_ipv6: ${IPV6:-true}
    ipam:
      config:
        - subnet: fd5c:7e19:a3d4::/64
  # IPv4 only, so that the proxy always comes from the address that the replicas trust.
  front:
    ipam:
      config:
        - subnet: 172.30.13.0/24
          ip_range: 172.30.13.128/25 # Keeps the proxy's address from being handed to a replica.
  stores:
    internal: true

volumes:
  backups:
  certificates:
  postgres:
