// Package display makes other people's text fit to print in reports and messages.
package display

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agext/levenshtein"
)

// Printable escapes what a terminal would act on or hide: control characters, direction marks and
// bytes that are not UTF-8.
func Printable(text string) string {
	if !strings.ContainsFunc(text, isHidden) {
		return text
	}
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if isHidden(r) {
			out.WriteString(strings.Trim(strconv.Quote(text[:size]), `"`))
		} else {
			out.WriteRune(r)
		}
		text = text[size:]
	}
	return out.String()
}

func isHidden(r rune) bool { return r == utf8.RuneError || !unicode.IsPrint(r) }

// Cut shortens text to at most limit characters and an ellipsis.
func Cut(text string, limit int) string {
	for offset := range text {
		if limit--; limit < 0 {
			return text[:offset] + "..."
		}
	}
	return text
}

// Quote returns text in double quotes, escaped, and cut if it is long.
func Quote(text string) string { return strconv.Quote(Cut(text, 120)) }

// Count returns a number with its noun, such as "1 table" or "2 tables".
func Count(number int, noun string) string {
	if number != 1 {
		noun += "s"
	}
	return strconv.Itoa(number) + " " + noun
}

// Nearest returns the candidate most like word, in any letter case, and whether it is near enough
// to be what was meant.
func Nearest[T ~string](word string, candidates []T) (nearest T, likely bool) {
	word = strings.ToLower(Cut(word, 120))
	best := -1
	for _, candidate := range candidates {
		distance := levenshtein.Distance(word, strings.ToLower(string(candidate)), nil)
		if best < 0 || distance < best {
			nearest, best = candidate, distance
		}
	}
	return nearest, best >= 0 && best <= max(2, len(word)/3)
}

// Choices ends a message about an unknown word: with the likely candidate, or else with them all.
func Choices[T ~string](word string, candidates []T) string {
	if nearest, likely := Nearest(word, candidates); likely {
		return "did you mean " + Quote(string(nearest)) + "?"
	}
	names := make([]string, len(candidates))
	for i, candidate := range candidates {
		names[i] = Printable(string(candidate))
	}
	return "use one of " + strings.Join(names, ", ")
}

// List joins the first names with commas, and counts the rest.
func List(names []string, limit int) string {
	text := Printable(strings.Join(names[:min(limit, len(names))], ", "))
	if len(names) > limit {
		text += " and " + strconv.Itoa(len(names)-limit) + " more"
	}
	return text
}

// CodeList joins words with commas, each as a span of code in Markdown.
func CodeList[T ~string](words []T) string {
	spans := make([]string, len(words))
	for i, word := range words {
		spans[i] = "`" + string(word) + "`"
	}
	return strings.Join(spans, ", ")
}
