package contract_test

import (
	"strings"
	"testing"
)

func TestBadContractsAreRefused(t *testing.T) {
	column := []string{"a=int"}
	waive := func(rule, entry string) spec {
		return spec{columns: column, ignore: map[string][]string{rule: {entry}}}
	}
	for want, bad := range map[string]spec{
		"asserts nothing; give":            {closed: true, ignore: map[string][]string{"COLUMN_ADDED": {"a"}}},
		"has no fields":                    {schema: "{type: struct}"},
		"give a struct":                    {schema: "{type: int32}"},
		"has no name":                      {schema: "{type: struct, fields: [{type: int32}]}"},
		"not both":                         {columns: column, schema: "{type: struct, fields: [{name: a, type: int32}]}"},
		"two keys name the path":           {columns: []string{"s.a=int", "`S`.A=int"}},
		`the type of "a": at offset 0`:     {columns: []string{"a=intt"}},
		`path "a[0]"`:                      {columns: []string{"a[0]=int"}},
		"order is empty":                   {order: []string{}},
		"is in order twice":                {order: []string{"a", "A"}},
		"is not a field":                   {order: []string{"a[]"}},
		"is given twice":                   {partitionKeys: []string{"a", "A"}},
		`did you mean "iceberg"?`:          {format: "icebreg"},
		`did you mean "TYPE_WIDENED"?`:     waive("type_widened", "a"),
		"TABLE_MISSING cannot be":          waive("TABLE_MISSING", "*"),
		"SCHEMA_UNREADABLE cannot be":      waive("SCHEMA_UNREADABLE", "*"),
		"must pin the type":                waive("TYPE_CHANGED", "a"),
		`unknown type "any"`:               waive("TYPE_CHANGED", "a: any"),
		"no type to pin":                   waive("COLUMN_MISSING", "a: int"),
		"is about the whole table":         waive("FORMAT_CHANGED", "a"),
		"a name in the path is empty":      waive("COLUMN_ADDED", ""),
		"or {key} at offset 1; put a name": waive("COLUMN_ADDED", "a[1]"),
	} {
		if _, err := bad.build(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
