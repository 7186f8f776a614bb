package storage_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"terraform-provider-recap/internal/advice"
	"terraform-provider-recap/internal/storage"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, folder, name, content string) {
	t.Helper()
	path := filepath.Join(folder, name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o600))
}

func newStore(t *testing.T, config storage.Config) *storage.Store {
	t.Helper()
	store, err := storage.New(config)
	must(t, err)
	return store
}

func wantFile(t *testing.T, store *storage.Store, location, want string) {
	t.Helper()
	if got, err := store.ReadFile(t.Context(), location, int64(len(want))); err != nil || string(got) != want {
		t.Errorf("%s: got %.40q and %v, want %.40q", location, got, err, want)
	}
}

func wantList(t *testing.T, store *storage.Store, folder, startAfter string, want []string) {
	t.Helper()
	if got, err := store.List(t.Context(), folder, startAfter); err != nil || !slices.Equal(got, want) {
		t.Errorf("%s after %q: got %d names %q and %v, want %d", folder, startAfter, len(got), got[:min(len(got), 5)], err, len(want))
	}
}

// secret stands in every test for what must never reach a message.
const secret = "hunter2"

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), secret) {
		t.Errorf("got the error %v, want one with %q and no secret", err, want)
	}
}

func wantReadError(t *testing.T, config storage.Config, location, want string) {
	t.Helper()
	_, err := newStore(t, config).ReadFile(t.Context(), location, 1<<20)
	wantError(t, err, want)
}

// wantFailure checks an error's words, and that it is of the one kind given, which may be nil.
func wantFailure(t *testing.T, err, kind error, want string) {
	t.Helper()
	wantError(t, err, want)
	for _, other := range []error{storage.ErrNoAccess, storage.ErrTransient, storage.ErrNotFound} {
		if got := errors.Is(err, other); got != errors.Is(other, kind) {
			t.Errorf("errors.Is(%v, %q) is %v", err, other, got)
		}
	}
	if _, typed := errors.AsType[*storage.Error](err); !typed || !advice.Has(err) {
		t.Errorf("%v is not a *storage.Error with a fix", err)
	}
}
