package recap_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-recap/internal/recap"
)

func TestParsePath(t *testing.T) {
	for text, want := range map[string]recap.Path{
		"a b":         {{Name: "a b"}},
		"a[][].b":     {{Name: "a"}, {Kind: recap.StepElement}, {Kind: recap.StepElement}, {Name: "b"}},
		"m{KEY}.k{}":  {{Name: "m"}, {Kind: recap.StepKey}, {Name: "k"}, {Kind: recap.StepValue}},
		"`a.b`.`c```": {{Name: "a.b"}, {Name: "c`"}},
		"`plain`":     {{Name: "plain"}},
	} {
		if got, err := recap.ParsePath(text); err != nil || !cmp.Equal(got, want) {
			t.Errorf("ParsePath(%q) = %v, %v; want %v", text, got, err, want)
		}
	}
	for text, want := range map[string]string{
		"": "empty", "a.": "empty", "a..b": "empty", "[]": "empty", "``": "empty",
		"a[0]": "offset 1", "a[]b": "offset 3", "a{value}": "offset 1", "a`b`": "offset 1", "`a": "never closed",
		"a" + strings.Repeat("[]", recap.MaxDepth+1): "100 levels",
	} {
		if _, err := recap.ParsePath(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("ParsePath(%q) = %v, want an error with %q", text, err, want)
		}
	}
}

func FuzzParsePath(f *testing.F) {
	f.Add("`a``.b`[]{key}.c{}")
	f.Fuzz(func(t *testing.T, text string) {
		path, err := recap.ParsePath(text)
		if err != nil {
			return
		}
		if again, err := recap.ParsePath(path.String()); err != nil || !cmp.Equal(again, path) {
			t.Errorf("%q is printed as %q, which reads as %v, %v", text, path, again, err)
		}
	})
}
