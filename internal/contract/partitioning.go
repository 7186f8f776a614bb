package contract

import (
	"regexp"
	"slices"
	"strings"

	"terraform-provider-recap/internal/recap"
)

// partitionKey is a path, or one of Iceberg's transforms of a path.
type partitionKey struct {
	transform string // such as "day(" or "bucket(16,"; empty for identity
	source    recap.Path
}

// transformPattern also takes the plurals of Spark's DDL, such as days(ts).
var transformPattern = regexp.MustCompile(
	`(?is)^\s*(year|month|day|hour|bucket|truncate)s?\s*\(\s*(?:(\d+)\s*(,))?\s*(.*?)\s*\)\s*$`)

func parsePartitionKey(text string) (key partitionKey, err error) {
	if strings.Contains(text, "(") {
		if parts := transformPattern.FindStringSubmatch(text); parts != nil {
			key.transform, text = strings.ToLower(parts[1])+"("+parts[2]+parts[3], parts[4]
		}
	}
	key.source, err = recap.ParsePath(text)
	return key, err
}

func (k partitionKey) String() string {
	if k.transform == "" {
		return k.source.String()
	}
	return k.transform + k.source.String() + ")"
}

func samePartitioning(want []partitionKey, got []string) bool {
	return slices.EqualFunc(want, got, func(key partitionKey, text string) bool {
		actual, err := parsePartitionKey(text)
		return err == nil && recap.Fold(key.String()) == recap.Fold(actual.String())
	})
}

func printPartitionKeys(keys []partitionKey) string {
	texts := make([]string, len(keys))
	for i, key := range keys {
		texts[i] = key.String()
	}
	return printList(texts)
}

func printList(texts []string) string { return "[" + strings.Join(texts, ", ") + "]" }
