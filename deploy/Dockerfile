# From the repository's root: docker build -f deploy/Dockerfile -t tickhold .

FROM python:3.13-slim AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY protocol protocol
COPY server server
COPY client client
RUN python -m venv /opt/tickhold \
    && /opt/tickhold/bin/pip install --no-cache-dir -c constraints.txt ".[postgres]"

FROM python:3.13-slim
RUN useradd --uid 10001 --no-create-home --shell /usr/sbin/nologin tickhold \
    && install -d -o tickhold -g tickhold -m 0700 /data
COPY --from=build /opt/tickhold /opt/tickhold
COPY deploy/healthcheck.py /opt/tickhold/healthcheck.py
ENV PATH=/opt/tickhold/bin:$PATH \
    TICKHOLD_DATA=/data \
    TICKHOLD_LISTEN=0.0.0.0:8425 \
    TICKHOLD_HTTP=0.0.0.0:8426
USER 10001
VOLUME /data
EXPOSE 8425 8426
HEALTHCHECK --interval=10s --timeout=5s --start-period=20s \
    CMD ["python", "/opt/tickhold/healthcheck.py"]
ENTRYPOINT ["tickhold-server"]
