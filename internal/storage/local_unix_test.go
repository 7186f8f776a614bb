//go:build unix

package storage_test

import (
	"path/filepath"
	"syscall"
	"testing"

	"terraform-provider-recap/internal/storage"
)

func TestPipeIsNotOpened(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(pipe, 0o600))
	wantReadError(t, storage.Config{}, "file:"+pipe, "not a regular file")
}
