package storage_test

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"terraform-provider-recap/internal/dev/storagetest"
	"terraform-provider-recap/internal/storage"
)

// mock is a web server that answers as a test tells it to, and counts its requests.
type mock struct {
	url      string
	requests atomic.Int64
}

func serve(t *testing.T, handle http.HandlerFunc) *mock {
	t.Helper()
	m := &mock{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.requests.Add(1)
		handle(w, r)
	}))
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

func answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func (m *mock) wantRequests(t *testing.T, want int64) {
	t.Helper()
	if got := m.requests.Load(); got != want {
		t.Errorf("the server got %d requests, want %d", got, want)
	}
}

// shortRetryTime is for faults that never end. A third of it is longer than a busy machine pauses.
const shortRetryTime = 1500 * time.Millisecond

const azureRoot = "abfss://lake@acct.dfs.core.windows.net"

var cloudRoots = []string{"s3://lake", "gs://lake", azureRoot}

// asEveryCloud sends every cloud's requests to the mock, with credentials.
func (m *mock) asEveryCloud(t *testing.T) storage.Config {
	t.Helper()
	useCloudCredentials(t)
	return endpointsAt(m.url)
}

// useCloudCredentials replaces the machine's credentials with made-up ones for every cloud.
func useCloudCredentials(t *testing.T) {
	t.Helper()
	storagetest.Isolate(t)
	t.Setenv("AWS_ACCESS_KEY_ID", "reader")
	t.Setenv("AZURE_STORAGE_ACCOUNT", "acct")
	for _, name := range []string{"AWS_SECRET_ACCESS_KEY", "GOOGLE_OAUTH_ACCESS_TOKEN", "AZURE_STORAGE_SAS_TOKEN"} {
		t.Setenv(name, secret)
	}
}

// endpointsAt sends every cloud's requests to one server.
func endpointsAt(url string) storage.Config {
	return storage.Config{S3Endpoint: url, GCSEndpoint: url, AzureEndpoint: url + "/{account}"}
}

// listen accepts connections, sends each the greeting and then nothing.
func listen(t *testing.T, greeting string) (address string, connections *atomic.Int64) {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	connections = &atomic.Int64{}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			connections.Add(1)
			context.AfterFunc(t.Context(), func() { conn.Close() })
			_, _ = conn.Read(make([]byte, 4096))
			_, _ = io.WriteString(conn, greeting)
		}
	}()
	return listener.Addr().String(), connections
}
