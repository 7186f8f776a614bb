package hdfs

import (
	"errors"
	"io/fs"
	"strings"
	"testing"

	"github.com/colinmarc/hdfs/v2"

	"terraform-provider-recap/internal/storage/backend"
)

func TestAnErasureCodedFileIsOutOfReachAndNotDamaged(t *testing.T) {
	err := explain(&fs.PathError{Op: "open", Path: "/lake/t", Err: hdfs.ErrErasureCoded})
	if !errors.Is(err, backend.ErrNoAccess) || !strings.Contains(err.Error(), "erasure-coded, which the provider cannot read") {
		t.Errorf("got %v", err)
	}
}
