package storagetest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// metadataGuards keep each cloud's library from asking an instance metadata service for credentials.
var metadataGuards = map[string]string{
	"AWS_EC2_METADATA_DISABLED":      "true",
	"AZURE_TOKEN_CREDENTIALS":        "EnvironmentCredential",
	"GOOGLE_APPLICATION_CREDENTIALS": os.DevNull,
}

// Isolate hides the machine's own credentials and settings until the test ends. It turns off every
// look-up of instance metadata for the rest of the process, because a sign-in can outlive its test.
func Isolate(t testing.TB) {
	t.Helper()
	for name, value := range metadataGuards {
		check(t, os.Setenv(name, value)) //nolint:usetesting // The end of the test must not undo it.
	}
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		vendor, _, _ := strings.Cut(name, "_")
		if slices.Contains([]string{"AWS", "AZURE", "GOOGLE", "HADOOP"}, vendor) && metadataGuards[name] == "" {
			t.Setenv(name, "")
			os.Unsetenv(name)
		}
	}
	absent := filepath.Join(t.TempDir(), "absent")
	t.Setenv("AWS_CONFIG_FILE", absent)
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", absent)
}
