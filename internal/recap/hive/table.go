package hive

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"terraform-provider-recap/internal/recap"
)

// maxTypesBytes bounds TypesByPath, in which a nested type's text recurs once for each ancestor.
const maxTypesBytes = 64 << 20

// TypesByPath returns the text of every type in a struct, by path.
func TypesByPath(schema *recap.Type) (map[string]string, error) {
	texts, size := make(map[string]string, len(schema.Fields)), 0
	var add func(parent string, t *recap.Type) bool
	add = func(parent string, t *recap.Type) bool {
		for step, child := range t.Children {
			path, text := step.After(parent), Print(child.Type)
			texts[path] = text
			if size += len(path) + len(text); size > maxTypesBytes || !add(path, child.Type) {
				return false
			}
		}
		return true
	}
	if !add("", schema) {
		return nil, fmt.Errorf("its paths and their type texts pass the limit of %d MiB", maxTypesBytes>>20)
	}
	return texts, nil
}

// Fingerprint hashes a table's names, types, nullability, order and partitioning, and nothing else.
// Users store it, so what goes into it must not change between releases.
func Fingerprint(table recap.Table) string {
	hash := sha256.New()
	for _, part := range append([]string{PrintNotNull(table.Schema)}, table.PartitionKeys...) {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(hash.Sum(nil))
}
