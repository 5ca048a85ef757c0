# `docker compose up -d` serves http://localhost:8000/. Settings go in .env: see docs/hosting.md.
services:
  yacht:
    build: .
    ports: ["${YACHT_PUBLISH:-127.0.0.1:8000}:8000"]
    env_file:
      - path: .env
        required: false
    volumes: [data:/data]
    read_only: true
    init: true
    stop_grace_period: 35s # requests in flight get 30
    restart: unless-stopped
    depends_on:
      db:
        condition: service_healthy
        required: false

  db:
    profiles: [postgres]
    image: postgres:17
    environment:
      POSTGRES_USER: yacht
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=yacht]
      interval: 5s
      retries: 12
    restart: unless-stopped

volumes:
  data:
  postgres:
