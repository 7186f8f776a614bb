package document_test

import (
	"fmt"
	"testing"

	"terraform-provider-recap/internal/contract/document"
	"terraform-provider-recap/internal/recap"
)

func BenchmarkParse(b *testing.B) {
	forms := []struct {
		name  string
		texts func([]recap.Table) []string
	}{
		{"yaml", func(tables []recap.Table) []string { return []string{snapshot(b, tables...)} }},
		{"json", func(tables []recap.Table) []string { return []string{asJSON(b, snapshot(b, tables...))} }},
		{"files", func(tables []recap.Table) (texts []string) {
			for _, table := range tables {
				texts = append(texts, snapshot(b, table))
			}
			return texts
		}},
	}
	for _, form := range forms {
		for _, count := range []int{500, 5000} {
			b.Run(fmt.Sprintf("%s/%d", form.name, count), func(b *testing.B) {
				files := document.Numbered(form.texts(lake(count)))
				b.ReportAllocs()
				for b.Loop() {
					if _, err := document.Parse(files); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func BenchmarkSnapshot(b *testing.B) {
	tables := lake(500)
	b.ReportAllocs()
	for b.Loop() {
		snapshot(b, tables...)
	}
}
