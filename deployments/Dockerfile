# Run this from the root of the source tree: docker build -f deployments/Dockerfile -t bothy .
FROM golang:1.26-trixie AS build
WORKDIR /src
COPY . .
ARG VERSION=dev
RUN --mount=type=cache,target=/go/pkg/mod --mount=type=cache,target=/root/.cache/go-build \
    make build VERSION="$VERSION"

FROM debian:trixie-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates git tesseract-ocr tini \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 10001 bothy \
    && useradd --uid 10001 --gid bothy --home-dir /tmp --shell /usr/sbin/nologin bothy \
    && install -d -o bothy -g bothy -m 0700 /data
COPY --from=build /src/bin/ /usr/local/bin/
USER 10001:10001
ENV BOTHYD_DATA=/data
ENV BOTHYD_LISTEN=0.0.0.0:7420
VOLUME /data
EXPOSE 7420
HEALTHCHECK --interval=5s --start-period=30s CMD ["bothyd", "ready"]
# tini reaps the orphaned processes that Git's subprocesses leave behind.
ENTRYPOINT ["tini", "--", "bothyd"]
CMD ["serve"]
