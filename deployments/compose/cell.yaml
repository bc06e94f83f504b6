# A cell of two replicas on one machine, with Redis and an S3 server. It needs
# REDIS_PASSWORD and S3_SECRET_KEY, in .env beside this file. See docs/deployment.md.
name: bothy-cell

x-replica: &replica
  build: {context: ../.., dockerfile: deployments/Dockerfile}
  environment:
    BOTHYD_REDIS: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379
    BOTHYD_S3_BUCKET: bothy
    BOTHYD_S3_ENDPOINT: http://s3:7070
    # Clients cannot resolve the host name "s3", and a signed link works only for the host that it was signed for.
    BOTHYD_S3_PUBLIC_ENDPOINT: ${BOTHYD_S3_PUBLIC_ENDPOINT:-http://127.0.0.1:7070}
    BOTHYD_RELAY_LFS: ${BOTHYD_RELAY_LFS:-false}
    BOTHYD_PUBLIC_URL: ${BOTHYD_PUBLIC_URL:-}
    AWS_ACCESS_KEY_ID: bothy
    AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY:?set it in .env}
    AWS_REGION: us-east-1
  volumes: ["data:/data"]
  depends_on:
    redis: {condition: service_healthy}
    s3: {condition: service_healthy}
  restart: unless-stopped
  stop_grace_period: 40s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  replica-1:
    <<: *replica
    ports: ["127.0.0.1:7420:7420"]

  replica-2:
    <<: *replica
    ports: ["127.0.0.1:7421:7420"]

  redis:
    image: redis:7
    command: [redis-server, /etc/redis.conf]
    configs:
      - {source: redis, target: /etc/redis.conf}
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    volumes: ["redis:/data"]
    healthcheck:
      test: redis-cli ping | grep -q PONG
      interval: 2s
      start_period: 5m
    restart: unless-stopped

  s3:
    image: versity/versitygw:v1.8.0
    command: [--quiet, --keep-alive, --health, /health, posix, /buckets]
    environment:
      ROOT_ACCESS_KEY: bothy
      ROOT_SECRET_KEY: ${S3_SECRET_KEY:?set it in .env}
    ports: ["127.0.0.1:7070:7070"]
    # versitygw treats each folder in /buckets as a bucket, so this mount creates the bucket.
    volumes: ["bucket:/buckets/bothy"]
    healthcheck:
      test: wget -q -O /dev/null http://127.0.0.1:7070/health
      interval: 2s
      start_period: 30s
    restart: unless-stopped

configs:
  redis:
    content: |
      appendonly yes
      appendfsync always
      maxmemory-policy noeviction
      requirepass ${REDIS_PASSWORD:?set it in .env}

volumes:
  data:
  redis:
  bucket:
