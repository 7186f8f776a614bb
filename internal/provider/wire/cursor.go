package wire

import (
	"bytes"
	"io"
	"unsafe"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// cursor is a decoder that does not copy strings. The library's copies each one twice, and once even to skip it,
// and a string may be a whole lake's contracts.
type cursor struct {
	*msgpack.Decoder

	reader  *bytes.Reader
	encoded []byte
}

func newCursor(encoded []byte) cursor {
	reader := bytes.NewReader(encoded)
	return cursor{msgpack.NewDecoder(reader), reader, encoded}
}

// getRemaining returns the bytes that have not been decoded.
func (c cursor) getRemaining() []byte { return c.encoded[len(c.encoded)-c.reader.Len():] }

// readString returns a string that shares the encoded bytes.
func (c cursor) readString() (string, error) {
	length, err := c.DecodeBytesLen()
	remaining := c.getRemaining()
	switch {
	case err != nil || length <= 0:
		return "", err
	case length > len(remaining):
		return "", io.ErrUnexpectedEOF
	}
	c.reader.Reset(remaining[length:])
	return unsafe.String(&remaining[0], length), nil // Nothing writes to a message once it is encoded.
}

// skipValue advances past one value, and returns its encoding.
func (c cursor) skipValue() (_ msgpack.RawMessage, err error) {
	start := c.getRemaining()
	for pendingCount := 1; pendingCount > 0 && err == nil; pendingCount-- {
		var length int
		switch code, _ := c.PeekCode(); { // At the end of the input, Skip returns the error.
		case msgpcode.IsString(code):
			_, err = c.readString()
		case isMapCode(code):
			length, err = c.DecodeMapLen()
			pendingCount += 2 * length
		case isArrayCode(code):
			length, err = c.DecodeArrayLen()
			pendingCount += length
		default:
			err = c.Skip()
		}
	}
	return start[:len(start)-c.reader.Len()], err
}

func isMapCode(code byte) bool {
	return msgpcode.IsFixedMap(code) || code == msgpcode.Map16 || code == msgpcode.Map32
}

func isArrayCode(code byte) bool {
	return msgpcode.IsFixedArray(code) || code == msgpcode.Array16 || code == msgpcode.Array32
}
