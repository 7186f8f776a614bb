package recapspec_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"terraform-provider-recap/internal/dev/recaptest"
	"terraform-provider-recap/internal/recap"
	"terraform-provider-recap/internal/recap/hive"
	"terraform-provider-recap/internal/recap/reader/recapspec"
)

func mustParse(t testing.TB, text string) recap.Node {
	t.Helper()
	node, err := recapspec.Parse(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return node
}

func everyType() (nodes []recap.Node) {
	for _, text := range recaptest.TypeTexts {
		nodes = append(nodes, recaptest.Type(text), recaptest.Type(text+" not null"))
	}
	r := rand.New(rand.NewPCG(4, 2))
	for range 100 {
		nodes = append(nodes, recaptest.Schema(r))
	}
	return nodes
}

func TestParseReadsBackJSON(t *testing.T) {
	for _, want := range everyType() {
		// The comment sends the same text through the YAML reader.
		for _, text := range []string{want.JSON(), "# YAML\n" + escapeForYAML.Replace(want.JSON())} {
			if diff := cmp.Diff(want, mustParse(t, text), cmpopts.EquateEmpty()); diff != "" {
				t.Fatalf("%s\n%s", text, diff)
			}
		}
	}
}

var escapeForYAML = strings.NewReplacer("\x7f", `\x7f`, "\u0085", `\u0085`, "\u2028", `\u2028`)

func TestParseForms(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{text: `int32`, want: "int not null"},
		{text: `{type: Int64, optional: yes}`, want: "bigint"},
		{text: `{"type": "int", "bits": 16.0}`, want: "smallint not null"},
		{text: `uint16`, want: "uint16 not null"},
		{text: `{type: string, bytes: 1_000}`, want: "varchar(1000) not null"},
		{text: `{type: string32, bytes: 5}`, want: "varchar(5) not null"},
		{text: `string32`, want: "string not null"},
		{text: `bytes64`, want: "binary not null"},
		{text: `uuid`, want: "uuid not null"},
		{text: `{type: string, logical: build.recap.UUID, bytes: 36}`, want: "uuid not null"},
		{text: `decimal128`, want: "decimal(28,14) not null"},
		{text: `{type: decimal128, precision: 12, scale: 2}`, want: "decimal(12,2) not null"},
		{text: `date32`, want: "date not null"},
		{text: `{type: time64, unit: microsecond}`, want: "time not null"},
		{text: `{type: timestamp64, unit: microsecond, timezone: null}`, want: "timestamp_ntz not null"},
		{text: `{type: timestamp64, logical: null}`, want: "bigint not null"},
		{text: `{type: null}`, want: "void"},
		{text: `{type: list, values: null}`, want: "array<void> not null"},
		{text: `{type: [null, bool], default: null}`, want: "boolean"},
		{text: `{type: ["null", "null"]}`, want: "void"},
		{text: `{type: [int32, string], optional: true}`, want: "uniontype<int,string>"},
		{text: `{type: union, types: [null, {type: [int32, string]}]}`, want: "uniontype<int,string>"},
		{text: `{type: union, types: [{type: int32, optional: true}, string]}`, want: "uniontype<int,string>"},
		{text: `{type: union, types: [int32]}`, want: "uniontype<int> not null"},
		{text: `{type: map, keys: string, values: [null, int8]}`, want: "map<string,tinyint> not null"},
		{text: `{type: int32, low: 1, high: 2, tags: [a], note: b, aliases: [c], default: 0, doc: }`, want: "int not null"},
		{text: `{"type": "string", "doc": null, "logical": null, "bytes": null, "timezone": null, "fields": null}`, want: "string not null"},
		{text: `{type: bytes, logical: com.example.Money, precision: 4, unit: cent}`, want: "bytes com.example.Money not null"},
		{
			text: `{type: struct, fields: [{name: early, type: a.Id}, {name: id, alias: a.Id, type: int32, optional: true},
				{name: wide, type: a.Id, bits: 64, optional: true}]}`,
			want: "struct<early:int not null,id:int,wide:bigint> not null",
		},
		{
			text: `{type: struct, fields: [{name: a, alias: a.U, type: [null, int32]}, {name: b, type: a.U}]}`,
			want: "struct<a:int,b:int> not null",
		},
		{ // an override ends the recursion
			text: `{alias: a.Node, type: struct, fields: [{name: next, type: a.Node, fields: [{name: on, type: bool}]}]}`,
			want: "struct<next:struct<on:boolean not null> not null> not null",
		},
		{ // a YAML anchor repeats a declaration
			text: `{type: map, keys: &k {alias: a.K, type: string}, values: *k}`,
			want: "map<string,string not null> not null",
		},
	} {
		if got := hive.PrintNotNull(mustParse(t, test.text)); got != test.want {
			t.Errorf("%s\ngot  %s\nwant %s", test.text, got, test.want)
		}
	}
}

func TestAnOptionalUnionKeepsItsOwnNameAndItsMembersDoc(t *testing.T) {
	got := mustParse(t, `{name: a, type: [null, {type: string64, doc: inner, name: lost}]}`)
	if diff := cmp.Diff(recap.Node{Type: recap.Text, Name: "a", Doc: "inner", Optional: true}, got); diff != "" {
		t.Error(diff)
	}
}

func nestedLists(levels int, optional bool) string {
	if optional {
		return strings.Repeat(`{"type":["null",{"type":"list","values":`, levels) + `"bool"` + strings.Repeat("}]}", levels)
	}
	return strings.Repeat(`{"type":"list","values":`, levels) + `"bool"` + strings.Repeat("}", levels)
}

func TestParseReadsTheDeepestTable(t *testing.T) {
	table := mustParse(t, `{"type":"struct","fields":[`+nestedLists(recap.MaxDepth, true)+`]}`)
	if got := strings.Count(hive.Print(table.Fields[0].Type), "array<"); got != recap.MaxDepth {
		t.Errorf("got %d levels", got)
	}
}

func TestParseRefuses(t *testing.T) {
	var bomb strings.Builder
	bomb.WriteString("type: struct\nfields:\n- {alias: a.t0, type: bool}\n")
	for i := 1; i < 60; i++ {
		fmt.Fprintf(&bomb, "- {alias: a.t%d, type: map, keys: a.t%d, values: a.t%[2]d}\n", i, i-1)
	}
	for _, test := range []struct{ text, want string }{
		{text: "", want: "the text is empty"},
		{text: "bool\n---\nbool", want: "line 3: a second YAML document"},
		{text: "type: struct\nfields:\n- name: a\n  type: struct\n  fields:\n  - name: b\n    type: strng", want: `line 7: field "b": unknown type "strng"; did you mean "string"?`},
		{text: "bigint", want: `unknown type "bigint"`},
		{text: "name: a", want: `the attribute "type" is missing`},
		{text: "type:", want: `"type" is empty`},
		{text: "type: struct\nfields:\n-", want: "the value is empty"},
		{text: "type: struct\nfields:", want: `"fields" is empty`},
		{text: "type: {type: bool}", want: `"type" is a map`},
		{text: "type: int", want: `the attribute "bits" is missing`},
		{text: "type: list", want: `the attribute "values" is missing`},
		{text: "{type: int, bits: 0}", want: `"bits" is "0"; it must be a whole number from 1`},
		{text: "{type: bool, optional: maybe}", want: "it must be true or false"},
		{text: "{type: string, byte: 5}", want: `unknown attribute "byte"; did you mean "bytes"?`},
		{text: "{type: struct, feilds: []}", want: `did you mean "fields"?`},
		{text: "{type: bool, Optional: true}", want: `did you mean "optional"?`},
		{text: "{type: timestamp64, unti: second}", want: `did you mean "unit"?`},
		{text: "{type: string, length: 5}", want: `"length" is not an attribute of this string`},
		{text: "{type: bytes, precision: 5, scale: 2}", want: `"precision" is not an attribute of this bytes`},
		{text: "{type: [null, string], bytes: 5}", want: `"bytes" is not an attribute of this union`},
		{text: "{type: struct, columns: [int32]}", want: `the struct has "columns" and no fields`},
		{text: "{type: [bool], types: [bool]}", want: "not both"},
		{text: "{type: string, variable: false}", want: `needs "bytes"`},
		{text: "{type: enum, symbols: [a, null]}", want: "the value is null; it must be text"},
		{text: "{type: string, logical: build.recap.Date, unit: day}", want: "build.recap.Date annotates int, not string"},
		{text: "{type: int32, logical: build.recap.date}", want: `did you mean "build.recap.Date"?`},
		{text: "{type: date32, unit: days}", want: `unknown unit "days"; did you mean "day"?`},
		{text: "{type: decimal128, precision: 5}", want: "scale 14 is greater than its precision 5"},
		{text: "{type: uuid, bytes: 16}", want: "needs bytes of at least 36"},
		{text: "{type: bool, alias: flag}", want: "a name with a dotted namespace"},
		{text: "{type: a.b, alias: a.b}", want: "is an alias of the alias"},
		{text: "{type: map, keys: {alias: a.b, type: bool}, values: {alias: a.b, type: string}}", want: "already declared on line 1"},
		{text: "{alias: a.L, type: struct, fields: [{name: next, type: a.L, optional: true}]}", want: `field "next": an alias contains itself`},
		{text: bomb.String(), want: "aliases repeat more than 200000 types"},
		{text: nestedLists(recap.MaxDepth+1, false), want: recap.ErrTooDeep.Error()},
		{text: nestedLists(5000, false), want: recap.ErrTooDeep.Error()},
	} {
		if _, err := recapspec.Parse(test.text); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.200s\ngot  %v\nwant %s", test.text, err, test.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range recaptest.TypeTexts {
		f.Add(recaptest.Type(text).JSON())
	}
	f.Add(`{alias: a.b, type: struct, fields: [{name: x, type: [null, uuid]}, {type: a.b, fields: []}, {type: enum, symbols: [A]}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		node, err := recapspec.Parse(text)
		if err != nil {
			return
		}
		if again := mustParse(t, node.JSON()).JSON(); again != node.JSON() {
			t.Errorf("%s\nreads back as\n%s", node.JSON(), again)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	columns := make([]string, 50)
	for i := range columns {
		columns[i] = fmt.Sprintf("c%d:%s", i, recaptest.TypeTexts[i%len(recaptest.TypeTexts)])
	}
	text := recaptest.Type("struct<" + strings.Join(columns, ",") + ">").JSON()
	b.ReportAllocs()
	for b.Loop() {
		mustParse(b, text)
	}
}
