package export

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// JSON returns a value as indented JSON. It escapes what a terminal would act on, which JSON alone
// does not ask for, and what Terraform would normalize into another name.
func JSON[T any](value T) (string, error) {
	text, err := json.Marshal(value, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return "", err
	}
	normal := norm.NFC.IsNormal(text)
	var out strings.Builder
	out.Grow(len(text) + 1)
	for _, r := range string(text) {
		if r == '\n' || unicode.IsPrint(r) && (normal || r < utf8.RuneSelf) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	out.WriteByte('\n')
	return out.String(), nil
}
