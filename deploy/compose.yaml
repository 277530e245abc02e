# A proxy with TLS, two web processes, two workers, PostgreSQL and Redis. See docs/deploying.md.
# Each web process and worker is a service of its own, so that they can be replaced one at a time.
name: orbgame

x-orbgame: &orbgame
  build: {context: .., dockerfile: deploy/Dockerfile}
  restart: unless-stopped
  init: true
  stop_grace_period: 30s # a stopping worker waits up to 20 s for the database
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: {driver: local} # which, unlike the default, rotates
  env_file: .env
  environment:
    ORBGAME_URL: ${ORBGAME_URL:?set it in deploy/.env, such as https://play.example.org}
    ORBGAME_SECRET_KEY: ${ORBGAME_SECRET_KEY:?set it in deploy/.env}
    ORBGAME_TRUSTED_PROXIES: 172.29.86.10
    DATABASE_URL: postgres://orbgame:${POSTGRES_PASSWORD:?set it in deploy/.env}@postgres/orbgame
    REDIS_URL: redis://:${REDIS_PASSWORD:?set it in deploy/.env}@redis

x-worker: &worker
  <<: *orbgame
  command: [runlobbies]
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}
  healthcheck: # this container holds a lease; a worker's id starts with its host's name
    test:
      - CMD
      - python
      - -c
      - |
        import os, psycopg, socket, sys
        lease = "SELECT 1 FROM lobbies_worker WHERE id ^@ %s AND heartbeat > now() - interval '5 s'"
        with psycopg.connect(os.environ["DATABASE_URL"]) as database:
            sys.exit(not database.execute(lease, [socket.gethostname().lower()]).fetchone())
    start_period: 2m
    timeout: 10s

x-web: &web
  <<: *orbgame
  command: [serve, --host, 0.0.0.0, --server, uvicorn, --no-worker]
  depends_on:
    worker-1: {condition: service_healthy}
  healthcheck:
    test:
      - CMD
      - python
      - -c
      - import urllib.request; urllib.request.urlopen("http://127.0.0.1:8000/health")
    start_period: 1m
    timeout: 10s

services:
  proxy:
    image: nginx:1.28-alpine
    restart: unless-stopped
    logging: {driver: local}
    # IPv4 only: Docker would hand over every IPv6 player under one address of its own.
    ports: ["0.0.0.0:80:80", "0.0.0.0:443:443"]
    networks: {default: {ipv4_address: 172.29.86.10}}
    configs:
      - {source: web-processes, target: /etc/nginx/orbgame-web.conf}
    volumes:
      - ./nginx.conf:/etc/nginx/nginx.conf:ro
      - ./tls:/etc/nginx/tls:ro
      - ./acme:/var/www/acme:ro
    depends_on:
      web-1: {condition: service_healthy}
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "443"]
      start_period: 30s

  # Fixed addresses, because nginx looks a name up only when it starts.
  web-1:
    <<: *web
    networks: {default: {ipv4_address: 172.29.86.11}}
  web-2:
    <<: *web
    networks: {default: {ipv4_address: 172.29.86.12}}

  worker-1: *worker
  worker-2: *worker

  postgres:
    image: postgres:15-bookworm
    restart: unless-stopped
    logging: {driver: local}
    shm_size: 256m
    environment:
      POSTGRES_USER: orbgame
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck: # over TCP, which stays closed while the first start sets the database up
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, orbgame]
      start_period: 1m

  redis: # holds nothing that lasts
    image: redis:7-alpine
    restart: unless-stopped
    logging: {driver: local}
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in deploy/.env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in deploy/.env}
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      start_period: 30s

configs:
  web-processes:
    content: |
      server 172.29.86.11:8000 max_fails=0;
      server 172.29.86.12:8000 max_fails=0;

networks:
  default:
    ipam:
      config:
        - {subnet: 172.29.86.0/24, ip_range: 172.29.86.128/25, gateway: 172.29.86.1}

volumes:
  database:
