package recap

import (
	"cmp"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"
)

var locationScheme = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9+.-]*):(?://(/))?`)

// sameStore maps the schemes of Hadoop's drivers to the one that stands for the store that they reach.
var sameStore = map[string]string{"s3a": "s3", "s3n": "s3", "abfss": "abfs", "wasbs": "wasb"}

// CanonicalLocation removes the differences between spellings of one place: engines write the same
// directory with other schemes, with one or three slashes after the scheme, and with a slash at the end.
// It also composes accents, as the CLIs do in every text that a user types.
func CanonicalLocation(location string) string {
	if parts := locationScheme.FindStringSubmatch(location); parts != nil {
		scheme := strings.ToLower(parts[1])
		location = cmp.Or(sameStore[scheme], scheme) + ":" + parts[2] + location[len(parts[0]):]
	}
	return norm.NFC.String(strings.TrimRight(location, "/"))
}
