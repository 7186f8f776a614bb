package krb5conf

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// load writes the files, in which $DIR is their folder, and reads those that are named.
func load(t *testing.T, files map[string]string, names ...string) (*Profile, error) {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(strings.ReplaceAll(text, "$DIR", folder)), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for i, name := range names {
		names[i] = filepath.Join(folder, name)
	}
	return Load(names...)
}

func TestSpellingsOfASetting(t *testing.T) {
	const clean = "[realms]\nR = {\nkdc = a\nkdc = b\n}\n"
	for _, text := range []string{
		clean,
		strings.ReplaceAll(clean, "\n", " \t\r\n\r\n"),
		strings.ReplaceAll(clean, "\n", "\r"),
		"\ufeff" + clean,
		"\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00",
		"Any text = {\n" + clean,
		"  [realms] # all\n\tR={ # ours\n; kdc = c\n# kdc = c\nkdc=a # first\nkdc = \"b\" second",
		"[realms]\nR =\n{\nkdc = a\nnames = {\nkdc = c\n}\nrule = { kdc = c }\n}\n[other]\nR = {\nkdc = c\n}\n[realms]\nR = {\nkdc = b\n}",
		"[realms]*\nR = {\nkdc = a\nkdc = b\n}\n[realms]\nR = {\nkdc = c\n}",
		"[realms]\nR = {\nkdc = a\nkdc = b\n}*\nR = {\nkdc = c\n}",
		"[realms]\nR = {\nkdc = a\nkdc* = b\nkdc = c\n}",
	} {
		profile, err := load(t, map[string]string{"f": text}, "f")
		if err != nil || !slices.Equal(profile.Values("realms", "R", "kdc"), []string{"a", "b"}) {
			t.Errorf("%q gave %+v and %v", text, profile, err)
		}
	}
}

func TestIncludesAreReadInPlace(t *testing.T) {
	files := map[string]string{
		"main":   "includedir $DIR/d/\n[s]\nv = 3\ninclude $DIR/more\nv = 5\ninclude $DIR/main\nincludedir $DIR/absent\n",
		"more":   "v = before any section\n[s]\nv = 4\n[other]\n",
		"second": "[s]\nv = 6", "d/a-b_1": "[s]\nv = 1", "d/b.1.conf": "[s]\nv = 2",
	}
	for _, ignored := range []string{"d/a~", "d/a.rpmsave", "d/.a.conf", "d/folder/a"} {
		files[ignored] = "[s]\nv = " + ignored
	}
	profile, err := load(t, files, "main", "nothing", "second")
	if err != nil || strings.Join(profile.Values("s", "v"), "") != "123456" || profile.Value("s", "v") != "1" || len(profile.Skipped) != 2 {
		t.Errorf("got %+v and %v", profile, err)
	}
}

func TestMistakesAreNamedWithTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"[s]\n\nSECRET":                       `line 3 is not of the form "name = value"`,
		"[s]\na = {\n[t]":                     `line 3 starts a section, but a "}" is missing`,
		"[s]\n}":                              `line 2 has a "}" that closes nothing`,
		"[s":                                  `line 1 lacks the "]"`,
		"[s]\n" + strings.Repeat("a={\n", 99): "line 34 nests braces",
	} {
		_, err := load(t, map[string]string{"main": "include $DIR/wrong", "wrong": text}, "main")
		if err == nil || !strings.Contains(err.Error(), `wrong" is not valid: `+want) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%.20q gave %v, want %q", text, err, want)
		}
	}
}

func TestRealmOf(t *testing.T) {
	profile, err := load(t, map[string]string{"f": "[domain_realm]\nh.a.test = HOST\n.a.test = BELOW\na.test = SELF\nb.test = BOTH"}, "f")
	if err != nil {
		t.Fatal(err)
	}
	for host, want := range map[string]string{
		"H.A.test.": "HOST", "x.y.a.test": "BELOW", "a.test": "SELF", "x.b.test": "BOTH", "xb.test": "", "test": "", "": "", "..": "",
	} {
		if got := profile.RealmOf(host); got != want {
			t.Errorf("%q is in %q, want %q", host, got, want)
		}
	}
}

// FuzzParse checks that no text panics, and that Windows line ends change nothing.
func FuzzParse(f *testing.F) {
	f.Add("includedir /d\n[libdefaults]*\n a = \"b\\n\" # c\n[realms]\n R =\n {\n kdc* = h:88\n n = {\n }*\n }\n")
	f.Fuzz(func(t *testing.T, text string) {
		parse := func(text string) (map[string][]string, bool) {
			profile, err := Load()
			if err != nil {
				t.Fatal(err)
			}
			err = profile.parse("f", text, func(string) error { return nil })
			return profile.values, err == nil
		}
		values, valid := parse(text)
		if again, stillValid := parse(strings.ReplaceAll(text, "\n", "\r\n")); valid != stillValid || !maps.EqualFunc(values, again, slices.Equal) {
			t.Errorf("got %q and %q", values, again)
		}
	})
}
