package catalog

import (
	"errors"
	"fmt"

	"terraform-provider-recap/internal/display"
)

// The errors that errors.Is can find in an error of any Client.
var (
	ErrNoTable      = errors.New("the table does not exist")
	ErrNoDatabase   = errors.New("the database does not exist")
	ErrNoFunction   = errors.New("the function does not exist")
	ErrNoCatalogs   = errors.New("this metastore has no catalogs, which came with Hive 3")
	ErrAccessDenied = errors.New("the metastore denied access")
	// ErrTooLarge means that the response for one table exceeds the client's size limit.
	ErrTooLarge = errors.New("the response is too large")
	// ErrRejected means that a working metastore rejected one request, and would reject it again.
	// Other requests may succeed. A failed login matches ErrAccessDenied and not ErrRejected.
	ErrRejected = errors.New("the metastore rejected the request")
)

// IsMissing reports whether err means that a table or its database does not exist.
func IsMissing(err error) bool { return errors.Is(err, ErrNoTable) || errors.Is(err, ErrNoDatabase) }

// SerDeError means that the metastore cannot run a table's SerDe.
type SerDeError struct {
	Message string // the server's text, unquoted
}

func (e *SerDeError) Error() string {
	return "the metastore cannot run the table's SerDe: " + display.Quote(e.Message)
}

// NewError returns an error with exactly the given message, in which errors.Is finds each of causes.
func NewError(message string, causes ...error) error { return &messageError{message, causes} }

type messageError struct {
	message string
	causes  []error
}

func (e *messageError) Error() string   { return e.message }
func (e *messageError) Unwrap() []error { return e.causes }

// NewNoTableError returns an ErrNoTable that names the table.
func NewNoTableError(database, name string) error {
	return NewError(fmt.Sprintf("database %s has no table %s; check the name", display.Quote(database), display.Quote(name)), ErrNoTable)
}

// NewNoDatabaseError returns an ErrNoDatabase that names the database, and catalogName unless it is empty.
func NewNoDatabaseError(catalogName, name string) error {
	if catalogName == "" {
		return NewError(fmt.Sprintf("the metastore has no database %s; check the name", display.Quote(name)), ErrNoDatabase)
	}
	return NewError(fmt.Sprintf("catalog %s has no database %s; check both names", display.Quote(catalogName), display.Quote(name)), ErrNoDatabase)
}
