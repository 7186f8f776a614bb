package wire

import (
	"bytes"
	"runtime"
	"strings"
	"testing"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/zclconf/go-cty/cty"
)

func FuzzSkipValueAgreesWithTheLibrary(f *testing.F) {
	// The last is a map with an empty string, a list of null and a float, and an unknown value.
	for _, seed := range []string{"", "\xc0rest", "\xa3ab", "\xa2ab", "\xdd\xff\xff\xff\xff", "\x82\xa0\x92\xc0\xca\x00\x00\x00\x00\xa1b\xd4\x00\x00\x01"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, encoded []byte) {
		expected, expectedErr := msgpack.NewDecoder(bytes.NewReader(encoded)).DecodeRaw()
		actual, err := newCursor(encoded).skipValue()
		if (err == nil) != (expectedErr == nil) || err == nil && !bytes.Equal(actual, expected) {
			t.Errorf("got %q and %v, expected %q and %v", actual, err, expected, expectedErr)
		}
	})
}

func TestALargeFileIsDecodedWithoutACopy(t *testing.T) {
	text := strings.Repeat("a", 8<<20)
	config := cty.ObjectVal(map[string]cty.Value{FilesArgument: cty.MapVal(map[string]cty.Value{"a.yaml": cty.StringVal(text)})})
	encoded := marshal(t, config, config.Type())
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	members, splitErr := splitAttributes(encoded)
	files, err := Value{encoded: members[FilesArgument]}.Document()
	runtime.ReadMemStats(&after)
	if splitErr != nil || err != nil || files.Get("a.yaml").Text != text {
		t.Fatalf("the text differs; the errors are %v and %v", splitErr, err)
	}
	if allocatedBytes := after.TotalAlloc - before.TotalAlloc; allocatedBytes > 1<<20 {
		t.Errorf("decoding allocated %d bytes", allocatedBytes)
	}
}
