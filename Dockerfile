ARG GO_IMAGE=golang:1.26

# Go cross-compiles, so no platform needs emulation.
FROM --platform=${BUILDPLATFORM} ${GO_IMAGE} AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS
ARG TARGETARCH
ARG VERSION=dev
RUN CGO_ENABLED=0 GOOS=${TARGETOS} GOARCH=${TARGETARCH} \
    go build -trimpath -ldflags "-s -w -X main.version=${VERSION}" -o /out/podplace .
# kustomize and kpt start a function with --user nobody, which needs the name.
RUN mkdir /out/etc && echo 'nobody:x:65534:65534:nobody:/:/sbin/nologin' > /out/etc/passwd

FROM scratch
ARG VERSION=dev
LABEL org.opencontainers.image.title="podplace" \
      org.opencontainers.image.description="Rewrites the tolerations, node selectors, affinity and spread in Kubernetes manifests" \
      org.opencontainers.image.version="${VERSION}"
COPY --from=build /out/ /
# nobody, by number, so that Kubernetes can verify runAsNonRoot.
USER 65534:65534
ENTRYPOINT ["/podplace"]
