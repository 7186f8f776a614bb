package wire

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/vmihailenco/msgpack/v5"

	"terraform-provider-recap/internal/gcpacing"
)

// bypass contains the values of one request that go around the framework.
type bypass struct {
	arguments  map[int]msgpack.RawMessage // by position
	attributes attributes                 // those that the framework was not given, and then the computed ones
	result     msgpack.RawMessage
}

type bypassKey struct{}

// withBypass starts a request. The caller must call release when the request ends, because the
// framework keeps every context until the provider stops.
func withBypass(ctx context.Context) (context.Context, *bypass) {
	b := &bypass{arguments: map[int]msgpack.RawMessage{}, attributes: attributes{}}
	return context.WithValue(ctx, bypassKey{}, b), b
}

func (b *bypass) release() { *b = bypass{} }

func bypassOf(ctx context.Context) *bypass { return ctx.Value(bypassKey{}).(*bypass) }

// withhold returns a configuration without its blocks, files and computed attributes, which it keeps for the
// response. It also reports whether the user has set a computed attribute.
func (b *bypass) withhold(config *tfprotov6.DynamicValue, whole schema.Schema) (_ *tfprotov6.DynamicValue, setsResult bool, err error) {
	arguments, err := splitAttributes(config.MsgPack)
	if err != nil {
		return nil, false, err
	}
	for name, member := range arguments {
		if attribute := whole.Attributes[name]; attribute == nil || IsWithheld(name, attribute) {
			setsResult = setsResult || attribute != nil && isResult(attribute) && !bytes.Equal(member, encodedNull)
			b.attributes[name] = member
			delete(arguments, name)
		}
	}
	encoded, err := encode(arguments)
	return &tfprotov6.DynamicValue{MsgPack: encoded}, setsResult, err
}

// withholdFiles is withhold for an ephemeral resource, whose whole schema the framework knows. Its files become null.
func (b *bypass) withholdFiles(config *tfprotov6.DynamicValue) (*tfprotov6.DynamicValue, error) {
	members, err := splitAttributes(config.MsgPack)
	if err != nil {
		return nil, err
	}
	for name, member := range members {
		if slices.Contains(fileArguments, name) {
			b.attributes[name], members[name] = member, encodedNull
		}
	}
	encoded, err := encode(members)
	return &tfprotov6.DynamicValue{MsgPack: encoded}, err
}

// mergeInto puts the withheld and the computed attributes in the framework's response.
func (b *bypass) mergeInto(state *tfprotov6.DynamicValue) error {
	members, err := splitAttributes(state.MsgPack)
	if err != nil {
		return err
	}
	maps.Copy(members, b.attributes)
	gcpacing.PrepareToAllocate(len(members[FilesArgument]) + len(members[DocumentsArgument]))
	state.MsgPack, err = encode(members)
	return err
}

// Withheld returns a block or a file argument of the configuration that is being validated or read. It is
// null if the schema has no such member.
func Withheld(ctx context.Context, name string) Value {
	if encoded := bypassOf(ctx).attributes[name]; encoded != nil {
		return Value{encoded: encoded}
	}
	return Value{encoded: encodedNull}
}

// Argument returns the argument at a position where the function declares a dynamic parameter.
func Argument(ctx context.Context, position int) (Value, error) {
	return dynamicValue(bypassOf(ctx).arguments[position])
}

// SetComputed gives the computed attributes of a read, as a struct whose msgpack tags name them. A
// nil slice, map or pointer is null.
func SetComputed[T any](ctx context.Context, result T) error {
	encoded, err := encode(result)
	if err != nil {
		return err
	}
	computed, err := splitAttributes(encoded)
	maps.Copy(bypassOf(ctx).attributes, computed)
	return err
}

// SetResult gives the result of a function that declares a dynamic one.
func SetResult(ctx context.Context, result *Dynamic) (err error) {
	bypassOf(ctx).result, err = encode(result)
	return err
}
