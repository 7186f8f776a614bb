package wire

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"terraform-provider-recap/internal/yamltext"
)

// Value is a value from the CLI that has not been decoded yet. It is decoded by its own encoding and
// not by its type, because the SDK checks each level of a type against all those below it, in time
// that grows with the square of the depth.
type Value struct {
	encoded  msgpack.RawMessage
	holdsSet bool
}

// dynamicValue splits the encoding of a dynamic value, which is a pair of its type in JSON and itself.
func dynamicValue(encoded msgpack.RawMessage) (Value, error) {
	decoder := newCursor(encoded)
	if length, err := decoder.DecodeArrayLen(); err != nil || length != 2 {
		return Value{}, errors.New("it is null or not known; give a value")
	}
	typeJSON, err := decoder.DecodeBytes()
	// No attribute's name can be mistaken for a set's type, since JSON escapes the quotes in a name.
	return Value{decoder.getRemaining(), bytes.Contains(typeJSON, []byte(`["set",`))}, err
}

// Has reports whether the value is an object or a map in which the member is not null.
func (v Value) Has(member string) bool {
	members, _ := splitAttributes(v.encoded) // any other value has no members
	return members[member] != nil && !bytes.Equal(members[member], encodedNull)
}

// Decode fills a Go value, such as a struct whose msgpack tags name the attributes to decode.
// Other attributes are skipped, and null becomes the zero value.
func Decode[T any](v Value) (decoded T, err error) {
	err = msgpack.Unmarshal(v.encoded, &decoded)
	return decoded, err
}

// Document returns what reading the value's JSON would, without lines and with sorted keys. A part
// that is not known yet has the kind yamltext.Unknown.
func (v Value) Document() (yamltext.Value, error) {
	if v.holdsSet {
		return yamltext.Value{}, errors.New("it contains a set, and a set has no order; give a list")
	}
	return decodeDocument(newCursor(v.encoded))
}

func decodeDocument(decoder cursor) (yamltext.Value, error) {
	switch code, err := decoder.PeekCode(); {
	case err != nil:
		return yamltext.Value{}, err
	case code == msgpcode.Nil:
		return yamltext.Value{Kind: yamltext.Null, Text: "null"}, decoder.Skip()
	case msgpcode.IsExt(code):
		return yamltext.Value{Kind: yamltext.Unknown}, decoder.Skip()
	case msgpcode.IsString(code):
		text, err := decoder.readString()
		return yamltext.Value{Kind: yamltext.Scalar, Text: text}, err
	case isMapCode(code):
		return decodeMap(decoder)
	case isArrayCode(code):
		return decodeList(decoder)
	}
	scalar, err := decoder.DecodeInterfaceLoose()
	if number, isFloat := scalar.(float64); isFloat {
		return yamltext.Value{Kind: yamltext.Scalar, Text: strconv.FormatFloat(number, 'f', -1, 64)}, err
	}
	return yamltext.Value{Kind: yamltext.Scalar, Text: fmt.Sprint(scalar)}, err
}

func decodeMap(decoder cursor) (yamltext.Value, error) {
	count, err := decoder.DecodeMapLen()
	var entries []yamltext.Value
	for ; count > 0 && err == nil; count-- {
		key, keyErr := decoder.DecodeString()
		entry, entryErr := decodeDocument(decoder)
		entry.Key = key
		entries, err = append(entries, entry), errors.Join(keyErr, entryErr)
	}
	slices.SortFunc(entries, func(a, b yamltext.Value) int { return strings.Compare(a.Key, b.Key) })
	return yamltext.Value{Kind: yamltext.Map, Children: entries}, err
}

func decodeList(decoder cursor) (yamltext.Value, error) {
	count, err := decoder.DecodeArrayLen()
	var elements []yamltext.Value
	for ; count > 0 && err == nil; count-- {
		var element yamltext.Value
		element, err = decodeDocument(decoder)
		elements = append(elements, element)
	}
	return yamltext.Value{Kind: yamltext.List, Children: elements}, err
}
