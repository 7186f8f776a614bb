package recap

// Family is a set of types that a contract may ask for as a whole. Its value is how reports print it.
type Family string

// The first four are written in type text. The rest are the logical types of ODCS.
const (
	AnyType   Family = "any"
	AnyStruct Family = "struct"
	AnyList   Family = "array"
	AnyMap    Family = "map"

	AnyObject    Family = "any struct or map"
	AnyInteger   Family = "any integer"
	AnyNumber    Family = "any number"
	AnyDecimal   Family = "any decimal"
	AnyString    Family = "any string"
	AnyDate      Family = "any date or timestamp"
	AnyTimestamp Family = "any timestamp"
	AnyTime      Family = "any time"
)

// Type returns the wildcard that stands for the family.
func (f Family) Type() *Type { return &Type{Kind: Wildcard, Family: f} }

// Includes reports whether t belongs to the family.
func (f Family) Includes(t *Type) bool {
	switch f {
	case AnyType:
		return true
	case AnyStruct:
		return t.Kind == Struct
	case AnyList:
		return t.Kind == List
	case AnyMap:
		return t.Kind == Map
	case AnyObject:
		return t.Kind == Struct || t.Kind == Map
	case AnyInteger:
		return t.Kind == Int && t.Logical == ""
	case AnyNumber:
		return AnyInteger.Includes(t) || t.Kind == Float || t.Logical == LogicalDecimal
	case AnyDecimal:
		return t.Logical == LogicalDecimal
	case AnyString:
		return t.Kind == String || t.Kind == Enum
	case AnyDate:
		return t.Logical == LogicalDate || t.Logical == LogicalTimestamp
	case AnyTimestamp:
		return t.Logical == LogicalTimestamp
	case AnyTime:
		return t.Logical == LogicalTime
	}
	return false
}
