# From the repository's root:  docker build -f deploy/Dockerfile -t pyramid-solitaire .

FROM node:24-trixie-slim AS node

FROM python:3.13-slim-trixie AS build
COPY --from=node /usr/local /opt/node
ENV PATH=$PATH:/opt/node/bin
WORKDIR /source
COPY . .
RUN python -m venv /opt/pyramid \
    && /opt/pyramid/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.13-slim-trixie
RUN useradd --system --uid 10001 --user-group --no-create-home pyramid \
    && install -d -m 700 -o pyramid -g pyramid /data
COPY --from=build /opt/pyramid /opt/pyramid
# Without store URLs the image runs the embedded stores, and keeps them in /data.
ENV PATH=/opt/pyramid/bin:$PATH \
    PYRAMID_HOST=0.0.0.0 \
    PYRAMID_PORT=8000 \
    PYRAMID_DATA_DIR=/data/stores \
    PYRAMID_CACHE_DIR=/data/programs
# After the folder is made, so that a new volume takes its owner.
VOLUME /data
USER 10001
WORKDIR /data
EXPOSE 8000
HEALTHCHECK --interval=5s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import os, urllib.request as r; r.urlopen(f'http://127.0.0.1:{os.environ[\"PYRAMID_PORT\"]}/readyz', timeout=4)"]
ENTRYPOINT ["pyramid-solitaire"]
CMD ["serve"]
