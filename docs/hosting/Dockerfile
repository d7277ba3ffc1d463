# From the repository's root: docker build -f docs/hosting/Dockerfile -t hireling .
FROM rust:1-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked

FROM debian:bookworm-slim
RUN useradd --system hireling && install -d -o hireling -m 700 /data
COPY --from=build /source/target/release/hireling /usr/local/bin/
USER hireling
ENV HIRELING_DATA_DIR=/data
VOLUME /data
ENTRYPOINT ["hireling"]
CMD ["serve"]
