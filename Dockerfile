FROM debian:12-slim AS build
WORKDIR /src
COPY tools/packages.txt tools/install-packages tools/
RUN tools/install-packages build
COPY . .
RUN tools/build programs

FROM debian:12-slim AS broker
COPY tools/packages.txt tools/install-packages /tmp/tools/
RUN /tmp/tools/install-packages broker && rm -rf /tmp/tools /var/lib/apt/lists/*
USER nobody
EXPOSE 4222
ENTRYPOINT ["/usr/sbin/nats-server", "--jetstream", "--store_dir", "/tmp/nats"]

FROM debian:12-slim
COPY tools/packages.txt tools/install-packages /tmp/tools/
RUN /tmp/tools/install-packages runtime \
    && rm -rf /tmp/tools /var/lib/apt/lists/* \
    && useradd --system --uid 10001 zermelo \
    && install -d -o zermelo -m 700 /var/lib/zermelo
COPY --from=build /src/build/bin/zermelo /src/build/bin/zermelod /usr/local/bin/
USER zermelo
EXPOSE 50051
# A variable and not a command, which any flag would replace and which would override the variable.
ENV ZERMELOD_LISTEN=0.0.0.0:50051
ENTRYPOINT ["zermelod"]
