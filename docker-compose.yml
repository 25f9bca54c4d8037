# No service names its image: Compose can refuse two builds that give one name at once.
services:
  server: &server
    build: .
    ports:
      - "127.0.0.1:50051:50051"
    environment: &server-environment
      ZERMELOD_DATA_DIR: /var/lib/zermelo
      # So that the health check needs no certificate when the server has TLS.
      ZERMELOD_HEALTH_LISTEN: 127.0.0.1:50050
      # The port is published on loopback only. Before you widen that, replace this line with TLS
      # and a token or client certificates: see docs/running.md.
      ZERMELOD_ALLOW_UNAUTHENTICATED: "true"
    volumes:
      - data:/var/lib/zermelo
    healthcheck:
      test: ["CMD", "zermelo", "health", "--server", "127.0.0.1:50050"]
      interval: 5s
      timeout: 3s
      retries: 3
    restart: unless-stopped

  # docker compose run --rm client solve hundred
  client:
    build: .
    profiles: [client]
    entrypoint: ["zermelo"]
    command: ["games"]
    environment:
      ZERMELO_SERVER: server:50051
    # So that rules files in this folder can be named.
    volumes:
      - .:/games:ro
    working_dir: /games
    depends_on:
      server:
        condition: service_healthy

  # docker compose --profile cluster up --scale worker=4 coordinator worker
  # See docs/cluster.md. The broker asks for no credentials, so its port is not published.
  broker:
    build:
      context: .
      target: broker
    profiles: [cluster]
    restart: unless-stopped

  # As `server`, but that its sweeps and long analyses go to the workers.
  coordinator:
    <<: *server
    profiles: [cluster]
    ports:
      - "127.0.0.1:50052:50051"
    environment:
      <<: *server-environment
      ZERMELOD_NATS: nats://broker:4222
    volumes:
      - cluster-data:/var/lib/zermelo
    depends_on: [broker]

  worker:
    build: .
    profiles: [cluster]
    command: ["--worker"]
    environment:
      ZERMELOD_NATS: nats://broker:4222
      # They share one machine, so start one for each core.
      ZERMELOD_THREADS: "${ZERMELO_WORKER_THREADS:-1}"
      ZERMELOD_MEMORY: "${ZERMELO_WORKER_MEMORY:-1G}"
    depends_on: [broker]
    restart: unless-stopped

volumes:
  data:
  cluster-data:
