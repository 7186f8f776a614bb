package provider_test

import (
	"testing"
)

func TestAccCollectionsOfObjectsWorkWhenDeferredOrMadeUp(t *testing.T) {
	t.Parallel()
	lake := sampleLake(t)
	workspace := lake.workspace(t, `
resource "terraform_data" "later" {}
output "read" {
  value = [concat(data.recap_hms_table.orders.violations, []), data.recap_hms_table.orders.stats, data.recap_hms_tables.all.tables[*]]
}`+"\n"+tableBlock("orders", "depends_on = [terraform_data.later]")+tablesBlock("details = true\ndepends_on = [terraform_data.later]"))
	workspace.MustRun("plan", "-out=saved")
	workspace.MustRun("show", "-json", "saved")
	lake.expectRun(t, workspace.Run("apply", "saved"), 0, `"stored_as" = "parquet"`)
	lake.expectRun(t, workspace.Run("plan", "-detailed-exitcode"), 0)

	t.Run("made up by a mock", func(t *testing.T) {
		requireCLI(t, "mock_provider", "1.8.0")
		workspace.Write("tests/mock.tftest.hcl", "mock_provider \"recap\" {}\nrun \"made_up\" {}\n")
		lake.expectRun(t, workspace.Run("test"), 0, "1 passed")
	})
}

// These mocks give only the attributes of version 0.1, and the CLI makes up the rest.
func TestAccMocksWithoutStorageAttributes(t *testing.T) {
	t.Parallel()
	requireFunctions(t)
	lake := lake{url: noMetastore, database: "sales"}
	workspace := lake.workspace(t, tableBlock("a", "")+tableBlock("b", "")+tablesBlock("details = true")+`
output "same" {
  value = provider::recap::compare(data.recap_hms_table.a, data.recap_hms_table.b).satisfied
}`)
	workspace.Write("tests/mock.tftest.hcl", `
mock_provider "recap" {
  mock_data "recap_hms_table" {
    defaults = {
      format         = "hive"
      partition_keys = []
      schema_json    = "{type: struct, fields: [{name: id, type: int64}]}"
      violations     = [{ table = "sales.a", path = "id", rule = "TYPE_WIDENED", expected = "int", actual = "bigint" }]
    }
  }
  mock_data "recap_hms_tables" {
    defaults = {
      tables = {
        orders = {
          table_type = "EXTERNAL_TABLE", format = "hive", serde = null, schema_source = "metastore", records_nullability = "none"
          types      = { id = "bigint" }, partition_keys = [], schema_json = "{}", fingerprint = "f"
        }
      }
    }
  }
}
run "old_mocks" {
  command = plan
  assert {
    condition     = output.same && data.recap_hms_table.a.violations[0].path == "id" && data.recap_hms_tables.all.tables.orders.types.id == "bigint"
    error_message = "The mocks read differently."
  }
}`)
	lake.expectRun(t, workspace.Run("test"), 0, "1 passed")
}
