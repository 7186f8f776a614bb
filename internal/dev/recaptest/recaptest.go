// Package recaptest makes schemas for tests, checks that they can be printed, and runs the Python
// libraries that judge them.
package recaptest

import (
	"math/rand/v2"
	"slices"
	"strconv"

	"terraform-provider-recap/internal/recap"
	"terraform-provider-recap/internal/recap/hive"
)

var scalarTexts = []string{
	"boolean", "tinyint", "smallint", "int", "bigint", "float", "double", "void", "string", "binary",
	"decimal(12,2)", "decimal(1,0)", "decimal(38,38)", "decimal(5,-2)",
	"varchar(40)", "varchar(0)", "char(3)", "char(0)", "fixed(16)", "uuid",
	"date", "time", "time(3)", "timestamp", "timestamp with local time zone",
	"timestamp_ntz", "timestamp_ns", "timestamptz_ns",
	"interval_year_month", "interval_day_time", "interval", "interval year to month", "interval day to second",
	"variant", "geometry", "geography(ogc:crs84,spherical)",
	"json", "ipaddress", "qdigest(bigint)", "time(9)", "time(12) with time zone", "timestamp(12)", "timestamp(10) with time zone",
}

// TypeTexts has a text for every kind of type, each as it is printed.
var TypeTexts = slices.Concat(scalarTexts, []string{
	"array<int>", "array<void>", "map<string,bigint>", "map<int,array<string>>", "struct<a:int,b:string>", "struct<>",
	"uniontype<int,string>", "uniontype<int>", "uniontype<int,int>", "uniontype<void,int>",
	"uniontype<uniontype<int,string>,array<date>>", "array<struct<sku:string,qty:int>>",
})

// AwkwardNames mean something to YAML, JSON, paths, type text, a terminal or an export's target.
var AwkwardNames = []string{
	"on", "y", "No", "null", "~", "true", "1", "0x1F", "1e3", "-7", "12:30", "2024-01-01", ".inf", "<<", "=", "---",
	"a.b", "a[]", "m{key}", "`", "``x", "a:b", "a: b", "a,b", "<x>", "a #b", "- x", "? x", "*x", "&x", "!x", "%x", "@x", "|", ">",
	" lead", "trail ", "two words", "not null", "it's", `"quoted"`, `back\slash`, "day(ts)", "${x}", "*/", "//",
	"line\nbreak", "tab\there", "\r", "\x00", "\x1b[31m", "\x7f", "\u0085", "\u00a0", "\u2028", "\u202e", "\ufeff",
	"größe", "cafe\u0301", "名前", "имя", "🙂", "CamelCase", "struct", "message", "_", "9lives", "a-b",
}

// Schema returns a struct that a table could have, with any names, types, nullability and nesting.
func Schema(r *rand.Rand) recap.Node {
	return Generator{Names: AwkwardNames, Scalars: scalarTexts, Unions: true}.Schema(r)
}

// Generator makes schemas from a choice of parts.
type Generator struct {
	Names   []string // used beside plain names, and as comments
	Scalars []string // type texts
	Unions  bool
}

// Schema returns a struct of at least one column.
func (g Generator) Schema(r *rand.Rand) recap.Node {
	return recap.Node{Type: g.record(r, 1+r.IntN(8), 4), Name: "sample"}
}

func pick(r *rand.Rand, texts []string) string { return texts[r.IntN(len(texts))] }

func (g Generator) record(r *rand.Rand, width, depth int) *recap.Type {
	fields := make([]recap.Node, width)
	for i := range fields {
		field := recap.Node{Type: g.anyType(r, depth), Name: "c" + strconv.Itoa(i), Optional: r.IntN(4) > 0}
		if len(g.Names) > 0 {
			name := pick(r, g.Names)
			taken := slices.ContainsFunc(fields, func(other recap.Node) bool { return recap.Fold(other.Name) == recap.Fold(name) })
			if !taken && r.IntN(2) == 0 {
				field.Name = name
			}
			if r.IntN(4) == 0 {
				field.Doc = pick(r, g.Names)
			}
		}
		fields[i] = field
	}
	return &recap.Type{Kind: recap.Struct, Fields: fields}
}

func (g Generator) anyType(r *rand.Rand, depth int) *recap.Type {
	switch choice := r.IntN(12); {
	case depth == 0:
	case choice == 0:
		return recap.ListOf(g.anyType(r, depth-1), r.IntN(4) > 0)
	case choice == 1:
		return recap.MapOf(g.anyType(r, min(1, depth-1)), g.anyType(r, depth-1), r.IntN(4) > 0)
	case choice == 2 || choice == 3:
		return g.record(r, 1+r.IntN(5), depth-1)
	case choice == 4 && g.Unions:
		members := make([]*recap.Type, 1+r.IntN(3))
		for i := range members {
			members[i] = g.anyType(r, depth-1)
		}
		// Only the parser knows which unions must carry their text.
		return Type(hive.PrintNotNull(recap.Node{Type: recap.UnionOf(members...)})).Type
	}
	return Type(pick(r, g.Scalars)).Type
}

// Type returns the node of a type text that is known to be valid.
func Type(text string) recap.Node {
	node, err := hive.Parse(text)
	if err != nil {
		panic(text + ": " + err.Error())
	}
	return node
}
