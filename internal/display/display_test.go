package display_test

import (
	"testing"

	"terraform-provider-recap/internal/display"
)

func TestTextIsFitToPrint(t *testing.T) {
	rules := []string{"TYPE_WIDENED", "TYPE_CHANGED"}
	for _, test := range []struct{ got, want string }{
		{display.Printable("цена \"x\" \\"), "цена \"x\" \\"},
		{display.Printable("a\x1b[2J\r\n\u202e\u009b\xff"), `a\x1b[2J\r\n\u202e\u009b\xff`},
		{display.Cut("ééé", 3), "ééé"},
		{display.Cut("éééé", 3), "ééé..."},
		{display.List([]string{"a", "b\n", "c"}, 2), `a, b\n and 1 more`},
		{display.Choices("type_widend", rules), `did you mean "TYPE_WIDENED"?`},
		{display.Choices("x", rules), "use one of TYPE_WIDENED, TYPE_CHANGED"},
	} {
		if test.got != test.want {
			t.Errorf("got %q, want %q", test.got, test.want)
		}
	}
}
