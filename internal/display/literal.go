package display

import (
	"strconv"

	"golang.org/x/text/unicode/norm"
)

// Literal returns all of a UTF-8 text in double quotes, with escapes that YAML and Protocol Buffers
// both read. Terraform normalizes its strings, so text that this would change is written in ASCII.
func Literal(text string) string {
	if !norm.NFC.IsNormalString(text) {
		return strconv.QuoteToASCII(text)
	}
	return strconv.Quote(text)
}
