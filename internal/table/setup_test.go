package table

import (
	"testing"

	"terraform-provider-recap/internal/dev/hmstest"
	"terraform-provider-recap/internal/hms"
	"terraform-provider-recap/internal/storage"
)

func newStore(t testing.TB) *storage.Store {
	t.Helper()
	store, err := storage.New(storage.Config{})
	if err != nil {
		t.Fatal(err)
	}
	return store
}

func newLoader(t testing.TB, metastoreURL string) *Loader {
	t.Helper()
	return &Loader{Metastore: hmstest.Connect(t, metastoreURL, hms.Config{}), Storage: newStore(t)}
}
