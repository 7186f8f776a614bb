package recap

import "terraform-provider-recap/internal/display"

// ColumnError says that a schema was found, and that one of its columns has no Recap type.
type ColumnError struct {
	Column string
	Cause  error
}

func (e *ColumnError) Error() string {
	return "column " + display.Quote(e.Column) + ": " + e.Cause.Error()
}

func (e *ColumnError) Unwrap() error { return e.Cause }
