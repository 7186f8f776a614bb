package contract_test

import (
	"slices"
	"testing"

	"terraform-provider-recap/internal/contract"
	"terraform-provider-recap/internal/recap"
	"terraform-provider-recap/internal/yamltext"
)

func readKeys(t testing.TB, text string) *yamltext.Value {
	t.Helper()
	documents, err := yamltext.Read(text)
	if err != nil {
		t.Fatal(err)
	}
	return &documents[0]
}

// decode reads a contract whose keys are given as YAML.
func decode(t testing.TB, text string) *contract.Contract {
	t.Helper()
	decoded, faults := contract.Decode(readKeys(t, text))
	if len(faults) > 0 {
		t.Fatalf("%s: %v", text, faults)
	}
	return decoded
}

func TestUnknownValuesGiveNoContractAndHideNoFault(t *testing.T) {
	keys := readKeys(t, "{columns: {a: int, b: int}, order: [a], closed: true}")
	keys.Get("columns").Get("a").Kind = yamltext.Unknown
	keys.Get("order").Children[0].Kind = yamltext.Unknown
	keys.Get("closed").Kind = yamltext.Unknown
	if decoded, faults := contract.Decode(keys); decoded != nil || faults != nil {
		t.Errorf("got %v, %v", decoded, faults)
	}
	keys.Get("columns").Get("b").Text = "intt"
	if _, faults := contract.Decode(keys); len(faults) != 1 || faults[0].Key != "columns" {
		t.Errorf("got %v", faults)
	}
}

func TestKeysBeyond(t *testing.T) {
	decoded := decode(t, "{min_partitions: 1, stored_as: orc, columns: {a: int}}")
	for have, want := range map[contract.Source][]string{
		contract.BareSchema: {"stored_as", "min_partitions"}, contract.WholeTable: {"min_partitions"}, contract.Metastore: nil,
	} {
		if got := decoded.KeysBeyond(have); !slices.Equal(got, want) {
			t.Errorf("source %d: got %v, want %v", have, got, want)
		}
	}
}

func TestCovers(t *testing.T) {
	decoded := decode(t, `{columns: {a: any, s: "struct<x:int>", "l[].x": int, "m{}": struct}, partition_keys: [dt]}`)
	for text, want := range map[string]bool{
		"A": true, "a.deep[]": true, "s": true, "s.x": true, "s.y": false, "l[]": true, "l[].y": false,
		"m{key}": true, "m{}.x": true, "dt": false, "other": false,
	} {
		path, err := recap.ParsePath(text)
		if got := decoded.Covers(path); err != nil || got != want {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
}
