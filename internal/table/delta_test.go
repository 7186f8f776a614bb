package table

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"terraform-provider-recap/internal/dev/testlevel"
	"terraform-provider-recap/internal/recap/hive"
	"terraform-provider-recap/internal/recap/reader/spark"
)

func TestDeltaCorpus(t *testing.T) {
	answers, err := filepath.Glob(filepath.Join(testlevel.Corpus(t, "delta"), "*", "expected.json"))
	if err != nil || len(answers) == 0 {
		t.Fatalf("no tables: %v", err)
	}
	for _, answer := range answers {
		t.Run(filepath.Base(filepath.Dir(answer)), func(t *testing.T) { checkDeltaAnswer(t, answer) })
	}
}

func checkDeltaAnswer(t *testing.T, answer string) {
	var want struct {
		Error         bool           `json:"error"`
		Schema        jsontext.Value `json:"schema"`
		PartitionKeys []string       `json:"partition_keys"`
	}
	text, err := os.ReadFile(answer)
	if err := errors.Join(err, json.Unmarshal(text, &want)); err != nil {
		t.Fatal(err)
	}
	got, err := resolveAlone(t, placeholder("delta").option("path", "file:"+filepath.Dir(answer)).Table, true)
	if want.Error != (err != nil) {
		t.Fatalf("got error %v, want one: %v", err, want.Error)
	}
	if want.Error {
		return
	}
	columns, err := spark.Parse(string(want.Schema))
	if err != nil {
		t.Fatal(err)
	}
	schema := got.Schema
	schema.Type = columns
	if hive.PrintNotNull(got.Schema) != hive.PrintNotNull(schema) || !slices.Equal(got.PartitionKeys, want.PartitionKeys) {
		t.Errorf("got %s, want %s by %q", summary(got), hive.PrintNotNull(schema), want.PartitionKeys)
	}
}
