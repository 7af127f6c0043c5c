FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags="-s -w" -o /out/onceplane ./cmd/onceplane && mkdir /out/data

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/onceplane /usr/local/bin/onceplane
COPY --from=build --chown=65532:65532 /out/data /data
USER 65532:65532
# Listening on every interface exposes the server: tokens that are not given are generated and printed.
ENV ONCEPLANE_ADDR=0.0.0.0:8470
EXPOSE 8470
HEALTHCHECK --interval=2s --timeout=5s --retries=10 CMD ["onceplane", "health"]
ENTRYPOINT ["onceplane"]
