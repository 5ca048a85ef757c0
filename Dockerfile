# Any base with Python 3.11 or later, venv and useradd will do.
ARG BASE=python:3.11-slim

FROM ${BASE} AS build
COPY . /source
RUN python3 -m venv /opt/yacht \
 && /opt/yacht/bin/pip install --no-cache-dir --constraint /source/constraints.txt "/source[oidc,postgres]"

FROM ${BASE}
RUN useradd --uid 1000 --no-create-home --home-dir /data yacht \
 && install --directory --owner yacht --mode 700 /data
COPY --from=build /opt/yacht /opt/yacht
ENV PATH=/opt/yacht/bin:/usr/local/bin:/usr/bin:/bin YACHT_DATA_DIR=/data
USER 1000
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=60s --timeout=10s CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
CMD ["yacht", "serve", "--bind", "0.0.0.0:8000"]
