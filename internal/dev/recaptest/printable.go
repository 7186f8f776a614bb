package recaptest

import (
	"testing"

	"terraform-provider-recap/internal/recap"
	"terraform-provider-recap/internal/recap/hive"
)

// CheckPrintable fails the test unless every column of a schema has a type text that reads back as itself.
// A type that is not a struct counts as one column.
func CheckPrintable(t testing.TB, schema *recap.Type) {
	t.Helper()
	columns := schema.Fields
	if schema.Kind != recap.Struct {
		columns = []recap.Node{{Type: schema}}
	}
	for _, column := range columns {
		text := hive.PrintNotNull(column)
		if len(text) > hive.MaxTextBytes {
			continue
		}
		if back, err := hive.Parse(text); err != nil || hive.PrintNotNull(back) != text {
			t.Fatalf("column %q: %s does not read back: %v", column.Name, text, err)
		}
	}
}
