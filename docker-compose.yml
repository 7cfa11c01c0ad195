# Copy .env.example to .env and fill it in, then: docker compose up -d --scale worker=2
# See docs/workers.md.
name: nmt-bot

x-service: &service
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: { driver: local } # rotates its files

x-broker: &broker
  NMT_BROKER_URL: redis://:${NMT_REDIS_PASSWORD:?copy .env.example to .env and choose a password}@redis:6379/0

x-client: &client
  <<: *broker
  NMT_CHAT_TIMEOUT: ${NMT_CHAT_TIMEOUT:-}
  NMT_OUTAGE_TIMEOUT: ${NMT_OUTAGE_TIMEOUT:-}

x-health: &health
  interval: 30s
  timeout: 10s
  start_period: 2m

services:
  redis:
    <<: *service
    image: redis:8-alpine
    user: redis
    # Nothing is written to disk: users' text stays in memory, and clients resend what a restart loses.
    command: [
      redis-server, --requirepass, "${NMT_REDIS_PASSWORD}", --save, "", --appendonly, "no",
      --maxmemory, "${NMT_REDIS_MEMORY:-256mb}", --maxmemory-policy, volatile-lru,
    ]
    environment:
      REDISCLI_AUTH: ${NMT_REDIS_PASSWORD}
    ports: ["127.0.0.1:${NMT_REDIS_PORT:-6379}:6379"]
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      interval: 5s
    restart: unless-stopped

  # Runs before the workers, and adds to their volume whatever NMT_MODELS lists.
  models:
    <<: *service
    build:
      context: .
      args:
        EXTRAS: ${NMT_MODELS:+[hub]}
    pull_policy: build # so that the extra is installed as soon as NMT_MODELS is set
    command: [nmt, models, add]
    environment:
      NMT_MODELS: ${NMT_MODELS:-}
    volumes: ["models:/models"]
    restart: "no"

  worker: &worker
    <<: *service
    build: .
    command: [nmt, worker]
    environment:
      <<: *broker
      NMT_THREADS: ${NMT_THREADS:-1} # the workers share the host's cores
      NMT_MEMORY_MB: ${NMT_MEMORY_MB:-}
      NMT_JOB_TIMEOUT: ${NMT_JOB_TIMEOUT:-}
      NMT_RESULT_TTL: ${NMT_RESULT_TTL:-}
      NMT_TRANSLATION_MODEL: ${NMT_TRANSLATION_MODEL:-}
      NMT_DATE_MODEL: ${NMT_DATE_MODEL:-}
      NMT_MODELS: ${NMT_MODELS:-} # a change here restarts the workers, which then load the new models
    volumes: ["models:/models:ro"]
    depends_on:
      redis: { condition: service_healthy }
      models: { condition: service_completed_successfully }
    healthcheck:
      <<: *health
      test: [CMD, nmt, status, --local]
    stop_grace_period: 130s # a worker finishes its job, which NMT_JOB_TIMEOUT bounds
    restart: unless-stopped

  # With slow models, --scale chat-worker=1 keeps chat from waiting behind a file's chunks.
  chat-worker:
    <<: *worker
    command: [nmt, worker, --queue, chat]
    scale: 0

  bot:
    <<: *service
    build: .
    command: [nmt-bot]
    environment:
      <<: *client
      DISCORD_TOKEN: ${DISCORD_TOKEN:-}
      NMT_BOT_FLAG_REACTIONS: ${NMT_BOT_FLAG_REACTIONS:-}
      NMT_BOT_NAMES: ${NMT_BOT_NAMES:-}
      NMT_BOT_REQUESTS_PER_MINUTE: ${NMT_BOT_REQUESTS_PER_MINUTE:-}
      NMT_BOT_MAX_FILES: ${NMT_BOT_MAX_FILES:-}
      NMT_BOT_MAX_FILE_MB: ${NMT_BOT_MAX_FILE_MB:-}
    volumes: ["settings:/data"]
    depends_on:
      worker: { condition: service_healthy }
    healthcheck:
      <<: *health
      test: [CMD, nmt, status]
    restart: unless-stopped

  # docker compose run --rm --user "$(id -u):$(id -g)" -v "$PWD:/files" nmt csv in.csv -o out.csv
  nmt:
    <<: *service
    build: .
    profiles: [command]
    entrypoint: [nmt]
    command: [status]
    working_dir: /files
    environment: *client

volumes:
  models:
  settings:
