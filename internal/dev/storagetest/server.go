// Package storagetest starts real stores on loopback, each filled with a copy of a local folder.
// They set environment variables, so tests that use them cannot run in parallel.
package storagetest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"terraform-provider-recap/internal/dev/testserver"
	"terraform-provider-recap/internal/storage"
)

// Server is a running store.
type Server struct {
	// Config reaches the store, with the credentials that are now in the environment.
	Config storage.Config
	// Root is the location of the folder's copy.
	Root string
}

// start runs a program until the test ends, and returns once ready holds. If the test fails, the end of
// the program's output is logged.
func start(t testing.TB, ready func() bool, program string, arguments ...string) {
	t.Helper()
	process := testserver.Start(t, t.TempDir(), testserver.UntilInputCloses("KILL", exec.Command(program, arguments...)), ready)
	t.Cleanup(func() {
		if t.Failed() {
			output := process.Output()
			t.Logf("%s ended with:\n%s", filepath.Base(program), output[max(len(output)-4000, 0):])
		}
	})
}

func writeFile(t testing.TB, folder, name, content string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	check(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
