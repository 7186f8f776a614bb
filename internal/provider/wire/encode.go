package wire

import (
	"bytes"
	"fmt"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// maxEncodedBytes leaves room under the plugin protocol's limit of 256 MiB for a message.
const maxEncodedBytes = 250 << 20

// encode measures a value before it writes it, since a buffer that had to grow to fit a whole lake
// would take three times its size.
func encode[T any](value T) (msgpack.RawMessage, error) {
	var size byteCounter
	if err := msgpack.NewEncoder(&size).Encode(value); err != nil {
		return nil, err
	}
	if size > maxEncodedBytes {
		return nil, fmt.Errorf("the result has %d MiB, past the limit of %d MiB; share the tables among several data sources",
			size>>20, maxEncodedBytes>>20)
	}
	buffer := bytes.NewBuffer(make([]byte, 0, size))
	err := msgpack.NewEncoder(buffer).Encode(value)
	return buffer.Bytes(), err
}

type byteCounter int

func (c *byteCounter) Write(data []byte) (int, error) {
	*c += byteCounter(len(data))
	return len(data), nil
}

// attributes are the encoded members of an object.
type attributes map[string]msgpack.RawMessage

var encodedNull = msgpack.RawMessage{msgpcode.Nil}

// splitAttributes returns the members of an encoded object without copying them.
func splitAttributes(encoded []byte) (attributes, error) {
	decoder, members := newCursor(encoded), attributes{}
	count, err := decoder.DecodeMapLen()
	for ; count > 0 && err == nil; count-- {
		var name string
		if name, err = decoder.DecodeString(); err == nil {
			members[name], err = decoder.skipValue()
		}
	}
	return members, err
}

// Text is a string attribute that is null when empty.
type Text string

// EncodeMsgpack writes the string, or null.
func (t Text) EncodeMsgpack(encoder *msgpack.Encoder) error {
	if t == "" {
		return encoder.EncodeNil()
	}
	return encoder.EncodeString(string(t))
}

// List returns the value of a list attribute that is empty, not null, when it has no elements.
func List[T any](elements []T) []T {
	if elements == nil {
		return []T{}
	}
	return elements
}
