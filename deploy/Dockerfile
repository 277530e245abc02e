# One image for web processes and workers. Build it from the repository's root:
#   docker build -f deploy/Dockerfile -t orbgame .

FROM python:3.11-slim-bookworm AS build
COPY . /source
RUN python -m venv /opt/orbgame \
    && /opt/orbgame/bin/pip install --no-cache-dir '/source[uvicorn]'

FROM python:3.11-slim-bookworm
COPY --from=build /opt/orbgame /opt/orbgame
ENV PATH=/opt/orbgame/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    ORBGAME_DATA_DIR=/var/lib/orbgame \
    NUMBA_CACHE_DIR=/var/lib/orbgame/cache/kernels
RUN useradd --system --create-home --home-dir /var/lib/orbgame orbgame
USER orbgame
WORKDIR /var/lib/orbgame
# Compiles the kernels now, so that a new worker takes lobbies at once.
RUN python -c 'import engine.arena.game, engine.scene.modes as scene; scene.load_kernels()'
EXPOSE 8000
ENTRYPOINT ["orbgame"]
CMD ["serve", "--host", "0.0.0.0", "--server", "uvicorn"]
