services:
  server:
    build: .
    image: zermelo
    ports:
      - "127.0.0.1:50051:50051"
    environment:
      ZERMELOD_DATA_DIR: /var/lib/zermelo
      # The port is published on loopback only. Before you widen that, replace this line with a
      # token or client certificates: see docs/running.md.
      ZERMELOD_ALLOW_UNAUTHENTICATED: "true"
    volumes:
      - data:/var/lib/zermelo
    healthcheck:
      test: ["CMD", "zermelo", "health", "--server", "127.0.0.1:50051"]
      interval: 5s
      timeout: 3s
      retries: 3
    restart: unless-stopped

  # docker compose run --rm client solve hundred
  client:
    build: .
    image: zermelo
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

volumes:
  data:
