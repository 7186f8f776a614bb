package export_test

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"terraform-provider-recap/internal/dev/recaptest"
	"terraform-provider-recap/internal/recap"
	"terraform-provider-recap/internal/recap/export"
	"terraform-provider-recap/internal/recap/export/avro"
	"terraform-provider-recap/internal/recap/export/bigquery"
	"terraform-provider-recap/internal/recap/export/jsonschema"
	"terraform-provider-recap/internal/recap/export/protobuf"
	"terraform-provider-recap/internal/recap/reader/recapspec"
)

type target struct {
	name   string
	export func(recap.Node) (string, error)
	// columns loads a struct's export and returns the names of its fields.
	columns func(*testing.T, string) []string
	// refuses are all the types, of those that everyType gives, that the target cannot hold.
	refuses []string
	// names are those of recaptest.AwkwardNames that the target holds.
	names func(string) bool
}

var targets = []target{
	{
		name: "avro", export: avro.Export, columns: avroColumns, names: export.IsIdentifier,
		refuses: []string{"uniontype<int,int>", "{type: float, bits: 128}"},
	},
	{name: "jsonschema", export: jsonschema.Export, columns: jsonSchemaColumns, names: func(string) bool { return true }},
	{
		name: "protobuf", export: protobuf.Export, columns: protobufColumns, names: func(name string) bool { return name != "\x00" },
		refuses: []string{"{type: float, bits: 128}", "{type: int, bits: 96}"},
	},
	{
		name: "bigquery", export: bigquery.Export, columns: bigQueryColumns,
		names: func(name string) bool {
			return !strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) || strings.ContainsRune("!\"$()*,./;?@[\\]^`{}~🙂", r) })
		},
		refuses: []string{"void", "array<void>", "struct<>", "{type: float, bits: 128}"},
	},
}

// recapTypes are what a user's own schema may hold, and no table does.
var recapTypes = []string{
	"{type: uint8}", "{type: uint32}", "{type: uint64}", "{type: int, bits: 96}", "{type: float16}", "{type: float, bits: 128}",
	"{type: decimal256}", "{type: date64}", "{type: time32}", "{type: timestamp64}", "{type: timestamp64, unit: picosecond, timezone: null}",
	"{type: duration64}", "{type: interval128}", "{type: bytes32}", "{type: string, logical: com.example.Email}",
	"{type: enum, symbols: [RED, GREEN], optional: true}", "{type: list, values: bool, length: 3, variable: false}",
	"{type: map, keys: {type: enum, symbols: [A]}, values: {type: enum, symbols: [A]}}", "{type: map, keys: uuid, values: {type: map, keys: float32, values: bool}}",
	"{type: [{type: enum, symbols: [A]}, {type: struct, fields: [{name: a, type: bool}]}, {type: struct, fields: [{name: b, type: bool}]}]}",
}

var everyType = slices.Concat(recaptest.TypeTexts, recapTypes)

// typeOf reads type text, or a Recap type if it is in braces.
func typeOf(t *testing.T, text string) recap.Node {
	t.Helper()
	if !strings.HasPrefix(text, "{") {
		return recaptest.Type(text)
	}
	node, err := recapspec.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return node
}

func tableOf(name string, columns ...recap.Node) recap.Node {
	return recap.Node{Type: &recap.Type{Kind: recap.Struct, Fields: columns}, Name: name}
}

func column(t *testing.T, name, text string) recap.Node {
	t.Helper()
	node := typeOf(t, text)
	node.Name = name
	return node
}

func tpcds(t *testing.T) (tables []recap.Node) {
	t.Helper()
	text, err := os.ReadFile("testdata/tpcds.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if name, columns, _ := strings.Cut(line, " "); name != "#" {
			tables = append(tables, column(t, name, columns))
		}
	}
	if len(tables) != 24 {
		t.Fatalf("got %d tables", len(tables))
	}
	return tables
}

// samples are tables that the target must hold: TPC-DS's, one for each type and each name, and random ones.
func (target target) samples(t *testing.T) []recap.Node {
	t.Helper()
	tables := tpcds(t)
	random := recaptest.Generator{Unions: target.name != "avro"} // Avro refuses most random unions.
	for _, text := range everyType {
		if slices.Contains(target.refuses, text) {
			continue
		}
		tables = append(tables, tableOf("", column(t, "c", text)))
		if !strings.HasPrefix(text, "{") {
			random.Scalars = append(random.Scalars, text)
		}
	}
	for _, name := range recaptest.AwkwardNames {
		table := tableOf("t", recap.Node{Type: recap.Text, Name: "c", Doc: name + "\n" + name})
		if table.Doc = name; target.names(name) {
			random.Names = append(random.Names, name)
			table.Fields = append(table.Fields, column(t, name, "map<string,struct<a:int>>"))
		}
		tables = append(tables, table)
	}
	r := rand.New(rand.NewPCG(3, 1))
	for range 150 {
		tables = append(tables, random.Schema(r))
	}
	return tables
}

func (target target) mustExport(t *testing.T, schema recap.Node) string {
	t.Helper()
	text, err := target.export(schema)
	if err != nil {
		t.Fatalf("%v\n%s", err, schema.JSON())
	}
	return text
}

func checkColumns(t *testing.T, got []string, table recap.Node) {
	t.Helper()
	var want []string
	for _, field := range table.Fields {
		want = append(want, field.Name)
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Errorf("got the columns %q, want %q", got, want)
	}
}

func eachTarget(t *testing.T, test func(*testing.T, target)) {
	t.Helper()
	for _, target := range targets {
		t.Run(target.name, func(t *testing.T) { test(t, target) })
	}
}

func TestExportsLoad(t *testing.T) {
	eachTarget(t, func(t *testing.T, target target) {
		for _, table := range target.samples(t) {
			text := target.mustExport(t, table)
			checkColumns(t, target.columns(t, text), table)
			if text != target.mustExport(t, table) {
				t.Errorf("a second export differs from\n%s", text)
			}
			// Comments may be normalized with no harm, and only Protocol Buffers writes them bare.
			changed := !norm.NFC.IsNormalString(text) && target.name != "protobuf"
			if changed || strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }) {
				t.Errorf("a terminal or Terraform would change %q", text)
			}
		}
	})
}

func TestOwnLibrariesLoadExports(t *testing.T) {
	for _, target := range []target{avroTarget, bigQueryTarget} {
		t.Run(target.name, func(t *testing.T) {
			var input strings.Builder
			tables := target.samples(t)
			for _, table := range tables {
				if err := json.MarshalEncode(jsontext.NewEncoder(&input), target.mustExport(t, table)); err != nil {
					t.Fatal(err)
				}
			}
			output := jsontext.NewDecoder(strings.NewReader(recaptest.Python(t, "export-readers", input.String(), "testdata/readers.py", target.name)))
			for _, table := range tables {
				var names []string
				if err := json.UnmarshalDecode(output, &names); err != nil {
					t.Fatal(err)
				}
				checkColumns(t, names, table)
			}
		})
	}
}

func TestARootNeedNotBeAStruct(t *testing.T) {
	eachTarget(t, func(t *testing.T, target target) {
		for _, text := range everyType {
			if !slices.Contains(target.refuses, text) {
				target.columns(t, target.mustExport(t, typeOf(t, text)))
			}
		}
	})
}

func TestRefusalsNameThePath(t *testing.T) {
	eachTarget(t, func(t *testing.T, target target) {
		check := func(field recap.Node, want string) {
			t.Helper()
			nested := recap.Node{Type: recap.ListOf(recap.MapOf(recap.Integer, tableOf("", field).Type, true), true), Name: "a"}
			if _, err := target.export(tableOf("t", nested)); err == nil || !strings.HasPrefix(err.Error(), want) {
				t.Errorf("%s\ngot  %v\nwant %s", field.JSON(), err, want)
			}
		}
		for _, text := range slices.Concat(target.refuses, []string{
			"{type: enum, symbols: []}", "{type: enum, symbols: [A, A]}", "{type: union, types: []}", "{type: struct, fields: [bool]}",
			"{type: struct, fields: [{name: x, type: bool}, {name: X, type: bool}]}",
		}) {
			check(column(t, "b", text), `"a[]{}.b`)
		}
		for _, name := range append(slices.DeleteFunc(slices.Clone(recaptest.AwkwardNames), target.names), "caf\xe9") {
			check(column(t, name, "int"), `"a[]{}.`)
		}
	})
}

func TestTheDeepestTypeLoads(t *testing.T) {
	deep := typeOf(t, strings.Repeat("struct<a:array<", recap.MaxDepth/2)+"int"+strings.Repeat(">", recap.MaxDepth))
	for _, target := range []target{avroTarget, jsonSchemaTarget, protobufTarget} {
		checkColumns(t, target.columns(t, target.mustExport(t, deep)), deep)
	}
}
