package provider_test

import (
	"fmt"
	"strings"
	"testing"
)

func providerBlock(body string) string { return "provider \"recap\" {\n" + body + "\n}\n" }

const listDatabases = "data \"recap_hms_databases\" \"all\" {}\n"

// tableBlock is a recap_hms_table of the lake, labelled with the table's name.
func tableBlock(name, body string) string {
	return fmt.Sprintf("data \"recap_hms_table\" %[1]q {\n  database = \"$DB\"\n  name = %[1]q\n%s\n}\n", name, body)
}

// tablesBlock is the recap_hms_tables of the lake, labelled `all`.
func tablesBlock(body string) string {
	return "data \"recap_hms_tables\" \"all\" {\n  database = \"$DB\"\n" + body + "\n}\n"
}

// bareContractsBlock is a recap_hms_contracts labelled `all`, whose body must give its files or documents.
func bareContractsBlock(body string) string {
	return "data \"recap_hms_contracts\" \"all\" {\n" + body + "\n}\n"
}

// contractsBlock is a recap_hms_contracts labelled `all`, with the texts of its documents.
func contractsBlock(body string, documents ...string) string {
	quoted := make([]string, len(documents))
	for i, document := range documents {
		quoted[i] = fmt.Sprintf("%q", document)
	}
	return bareContractsBlock("documents = [" + strings.Join(quoted, ", ") + "]\n" + body)
}

func jsonList(texts ...string) string { return `["` + strings.Join(texts, `","`) + `"]` }

// takeSnapshot returns an argument `documents` that holds a snapshot of the lake as it is now.
func (l lake) takeSnapshot(t *testing.T) string {
	t.Helper()
	// The value comes as JSON, which escapes a string as HCL does.
	return "documents = [" + evaluate(t, l.config(tablesBlock("details = true")), "data.recap_hms_tables.all.snapshot")[0] + "]\n"
}
