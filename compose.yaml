# A server, and workers for bulk tagging. See docs/deployment.md.
name: spanlearn

x-queue-password: &queue-password ${SPANLEARN_QUEUE_PASSWORD:?set it to a long random string}

x-spanlearn: &spanlearn
  build:
    context: .
    args:
      MODEL: ${MODEL:?set it to a model folder inside this one, or a name on the Hugging Face Hub}
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  restart: unless-stopped
  stop_grace_period: 2m

services:
  server:
    <<: *spanlearn
    environment:
      SPANLEARN_TOKEN: ${SPANLEARN_TOKEN:?set it to a long random string}
    ports: ["127.0.0.1:8000:8000"]

  worker:
    <<: *spanlearn
    command: [worker, /model, --queue, "redis://valkey", --threads, "1"]
    environment:
      SPANLEARN_QUEUE_PASSWORD: *queue-password
    # The image's check is for the server.
    healthcheck:
      disable: true
    depends_on:
      valkey:
        condition: service_healthy
    deploy:
      replicas: ${WORKERS:-2}

  valkey:
    image: valkey/valkey:9
    # It keeps nothing on disk, where texts would outlast their run. Lost jobs are sent again.
    command: [valkey-server, --appendonly, "no", --save, "", --requirepass, *queue-password]
    environment:
      REDISCLI_AUTH: *queue-password
    healthcheck:
      test: [CMD-SHELL, valkey-cli ping | grep -q PONG]
      interval: 5s
    ports: ["127.0.0.1:6379:6379"]
    restart: unless-stopped
