package storage_test

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"terraform-provider-recap/internal/dev/storagetest"
	"terraform-provider-recap/internal/storage"
)

// promptFaults are the kinds that cost no more than a backoff.
var promptFaults = slices.DeleteFunc(slices.Clone(storagetest.FaultKinds), func(kind storagetest.FaultKind) bool {
	return kind == storagetest.Stall || kind == storagetest.StallBody
})

var (
	fileContent = func() []byte {
		content := make([]byte, 200_000)
		_, _ = rand.NewChaCha8([32]byte{}).Read(content)
		return content
	}()
	listedNames = []string{"f", "f1", "f2"}
)

// everyStore gives fileContent for any file. It lists listedNames in the folder d, one on each page,
// in the way of whichever cloud asks.
func everyStore(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	token := query.Get("continuation-token") + query.Get("marker") + query.Get("pageToken")
	next := map[string]string{"": "1", "1": "2"}[token]
	switch {
	case !query.Has("delimiter"):
		r.Header.Set("Range", cmp.Or(r.Header.Get("X-Ms-Range"), r.Header.Get("Range")))
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(fileContent))
	case query.Has("list-type"):
		fmt.Fprintf(w, "<ListBucketResult><IsTruncated>%t</IsTruncated><NextContinuationToken>%s</NextContinuationToken>"+
			"<Contents><Key>d/f%s</Key></Contents></ListBucketResult>", next != "", next, token)
	case query.Has("comp"):
		fmt.Fprintf(w, "<EnumerationResults><Blobs><Blob><Name>d/f%s</Name></Blob></Blobs><NextMarker>%s</NextMarker></EnumerationResults>", token, next)
	default:
		fmt.Fprintf(w, `{"items":[{"name":"d/f%s"}],"nextPageToken":%q}`, token, next)
	}
}

// faultyStore is one backend in front of an injector of its own.
type faultyStore struct {
	*storage.Store
	*storagetest.Injector
	root  string
	isWeb bool
}

// onEveryHTTPBackend runs the cases at the same time, each on every backend that speaks HTTP.
func onEveryHTTPBackend[Case any](t *testing.T, retryTime time.Duration, handle http.HandlerFunc, cases []Case, run func(*testing.T, faultyStore, Case)) {
	t.Helper()
	useCloudCredentials(t)
	var runs sync.WaitGroup
	for _, root := range append([]string{"web"}, cloudRoots...) {
		scheme, _, _ := strings.Cut(root, ":")
		for _, test := range cases {
			runs.Go(func() {
				t.Run(fmt.Sprint(scheme, " ", test), func(t *testing.T) {
					injector := storagetest.NewInjector(handle)
					defer injector.Close()
					store := faultyStore{Injector: injector, root: strings.Replace(root, "web", injector.URL, 1), isWeb: root == "web"}
					config := endpointsAt(injector.URL)
					config.AllowedPrefixes, config.RetryTime = []string{store.root}, retryTime
					store.Store = newStore(t, config)
					run(t, store, test)
				})
			})
		}
	}
	runs.Wait()
}

// oneCase is for a test that runs only once on each backend.
var oneCase = []string{"once"}

func (s faultyStore) read(t *testing.T) error {
	got, err := s.ReadFile(t.Context(), s.root+"/f", 1<<20)
	if err == nil && !bytes.Equal(got, fileContent) {
		t.Errorf("got %d wrong bytes and no error", len(got))
	}
	return err
}

// wantEveryRead reads in each way that there is, and calls before ahead of each.
func (s faultyStore) wantEveryRead(t *testing.T, before func()) {
	t.Helper()
	before()
	must(t, s.read(t))
	before()
	ranged, err := s.OpenRanged(t.Context(), s.root+"/f")
	must(t, err)
	before()
	got := make([]byte, len(fileContent))
	for _, part := range [][2]int{{0, 100_000}, {100_000, len(got)}} {
		_, err = ranged.ReadAt(got[part[0]:part[1]], int64(part[0]))
		must(t, err)
	}
	if !bytes.Equal(got, fileContent) {
		t.Error("the ranges hold wrong bytes")
	}
	if !s.isWeb {
		before()
		wantList(t, s.Store, s.root+"/d", "", listedNames)
	}
}
