package lake

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"terraform-provider-recap/internal/catalog"
	"terraform-provider-recap/internal/dev/hmsseed"
	"terraform-provider-recap/internal/dev/hmstest"
	"terraform-provider-recap/internal/dev/testlevel"
	"terraform-provider-recap/internal/recap/hive"
	"terraform-provider-recap/internal/storage"
)

// view returns a Hive view whose only column is id.
func (f testDatabase) view(name, query string) catalog.Table {
	return hmsseed.View(f.database, name, strings.ReplaceAll(query, "$DB", f.database), "id", "int")
}

// contracts asks each of the tables for a column id, of any type.
func (f testDatabase) contracts(t *testing.T, names ...string) Contracts {
	t.Helper()
	const columns = ": {columns: {id: any}}"
	text := "tables: {" + strings.Join(names, columns+", ") + columns + "}"
	contracts, err := place(t, text, f.database, nil)
	if err != nil {
		t.Fatal(err)
	}
	return contracts
}

// read checks one view, and returns a line for each violation and warning.
func (f testDatabase) read(t *testing.T, name string) string {
	t.Helper()
	request := TableRequest{Name: TableName{f.database, name}}
	request.Contract = f.contracts(t, name).byTable[request.Name][0]
	_, outcome, err := f.lake.ReadTable(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, violation := range outcome.Findings.Violations() {
		lines = append(lines, fmt.Sprint(violation.Rule, " ", violation.Expected))
	}
	for _, warning := range outcome.Findings.Warnings() {
		lines = append(lines, warning.Message)
	}
	return strings.ReplaceAll(strings.Join(lines, "\n"), f.database, "$DB")
}

// tableCalls returns how many calls have asked for a single table, and how many for a batch.
func (f fixture) tableCalls() (single, batch int) {
	calls := f.proxy.Counts().Calls
	return calls["get_table_req"] + calls["get_table"], calls["get_table_objects_by_name_req"] + calls["get_table_objects_by_name"]
}

func TestRealSourcesAreFetchedOnceAndALevelAtATime(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.CreateTable(hmsseed.ParquetTable(f.database, "shared", "id", "int"))
	var tops []string
	for i := range 5 {
		f.CreateTable(hmsseed.ParquetTable(f.database, fmt.Sprint("base", i), "id", "int"))
		f.CreateTable(f.view(fmt.Sprint("middle", i), fmt.Sprintf("select id from $DB.base%d union all select id from $DB.shared", i)))
		f.CreateTable(f.view(fmt.Sprint("top", i), fmt.Sprintf("select id from $DB.middle%d union all select id from $DB.shared", i)))
		tops = append(tops, fmt.Sprint("top", i))
	}

	outcome, err := f.lake.Check(t.Context(), CheckRequest{Contracts: f.contracts(t, tops...)})
	if single, batch := f.tableCalls(); err != nil || len(outcome.Findings.Violations())+len(outcome.Findings.Warnings()) > 0 || single != 0 || batch != 3 {
		t.Errorf("got %+v, %v in %d single calls and %d batches, want nothing wrong in 3 batches", outcome, err, single, batch)
	}

	withoutContract := func(name string) (sources []string, calls int) {
		f.proxy.Reset()
		read, _, err := f.lake.ReadTable(t.Context(), TableRequest{Name: TableName{f.database, name}})
		if err != nil {
			t.Fatal(err)
		}
		calls, _ = f.tableCalls()
		return read.View.Sources, calls
	}
	_, perTable := withoutContract("base0")
	if perTable == 0 {
		t.Fatalf("a read of one table made no single call, but %v", f.proxy.Counts().Calls)
	}
	if sources, calls := withoutContract("top0"); calls != perTable || !slices.Equal(sources, []string{f.database + ".middle0", f.database + ".shared"}) {
		t.Errorf("a read without a contract gave the sources %v in %d calls, where a table takes %d", sources, calls, perTable)
	}

	f.proxy.Reset()
	got := f.read(t, "top0")
	if single, batch := f.tableCalls(); got != "" || single != 4*perTable || batch != 0 {
		t.Errorf("a read of one view gave %q in %d single calls and %d batches, want nothing wrong in the single calls of 4 tables", got, single, batch)
	}
}

func TestAViewBreaksWithItsFunctionOrItsDatabase(t *testing.T) {
	t.Parallel()
	f := newMemoryFixture(t)
	f.AddFunction(catalog.Function{Database: f.database, Name: "shout"})
	f.CreateTable(f.view("calls", "select `$DB.shout`(1) as id"))
	f.CreateTable(f.view("reads", "select id from $DB_gone.t"))
	if got := f.read(t, "calls"); got != "" {
		t.Errorf("with the function: %s", got)
	}
	f.DropFunction(f.database, "shout")
	for name, want := range map[string]string{
		"calls": "VIEW_BROKEN function $DB.shout, for view $DB.calls",
		"reads": "VIEW_BROKEN table $DB_gone.t, for view $DB.reads",
	} {
		if got := f.read(t, name); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAViewWithSchemaEvolutionFollowsItsTable(t *testing.T) {
	t.Parallel()
	f := newMemoryFixture(t)
	base := hmsseed.ParquetTable(f.database, "base", "id", "bigint", "added", "string")
	f.CreateTable(base)
	for name, query := range map[string]string{"plain": "select * from $DB.base", "computed": "select id + 1 as id from $DB.base"} {
		view := f.view(name, query)
		view.Parameters["view.schemaMode"] = "EVOLUTION"
		f.CreateTable(view)
	}
	read := func(name string, allowCopy bool) string {
		view, _, err := f.lake.ReadTable(t.Context(), TableRequest{Name: TableName{f.database, name}, AllowCopy: allowCopy})
		if err != nil {
			return err.Error()
		}
		return fmt.Sprint(view.Source, " ", hive.Print(view.Schema.Type))
	}
	for want, got := range map[string]string{
		"view_text struct<id:bigint,added:string>":           read("plain", false),
		"only Spark knows the type that it computes for col": read("computed", false),
		"metastore_copy struct<id:int>":                      read("computed", true),
	} {
		if !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	f.DropTable(base)
	if got, want := f.read(t, "plain"), "VIEW_BROKEN table $DB.base, for view $DB.plain"; !strings.HasPrefix(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestASourceThatTheMetastoreRefusesIsAWarning(t *testing.T) {
	testlevel.Require(t, testlevel.All)
	t.Parallel()
	f := newFixtureAt(t, hmstest.Start(t, hmstest.Options{Authorization: true}).URL)
	f.CreateForbiddenTable(hmsseed.ParquetTable(f.database, "forbidden", "hidden", "int"))
	f.CreateTable(hmsseed.ParquetTable(f.database, "open", "other", "int"))
	f.CreateTable(f.view("both", "select o.id from $DB.forbidden f, $DB.open o where f.absent = 1"))
	const want = "VIEW_BROKEN column id of $DB.open, for view $DB.both\nits source $DB.forbidden cannot be read: the metastore denied access"
	if got := f.read(t, "both"); !strings.HasPrefix(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRealSourcesAreFetchedWhileAnotherTableWaitsForItsFile(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.CreateTable(hmsseed.ParquetTable(f.database, "base", "id", "int"))
	names := []string{"slow"}
	for i := range viewsWorthFetching {
		names = append(names, fmt.Sprint("view", i))
		f.CreateTable(f.view(names[i+1], "select id from $DB.base"))
	}
	// Reading the states without their sources shows how many batches they take.
	stored := hmsseed.ParquetTable(f.database, "slow", "id", "int")
	f.CreateTable(stored)
	if err := f.lake.loader.Metastore.GetTables(t.Context(), "", f.database, names, func([]*catalog.Table) error { return nil }); err != nil {
		t.Fatal(err)
	}
	_, contractBatches := f.tableCalls()
	f.proxy.Reset()

	var served atomic.Bool
	files := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for _, batches := f.tableCalls(); batches <= contractBatches && r.Context().Err() == nil; _, batches = f.tableCalls() {
			time.Sleep(10 * time.Millisecond)
		}
		served.Store(r.Context().Err() == nil)
		_, _ = io.WriteString(w, `{"type": "record", "name": "slow", "fields": [{"name": "id", "type": "int"}]}`)
	}))
	defer files.Close()
	var err error
	if f.lake.loader.Storage, err = storage.New(storage.Config{AllowedPrefixes: []string{files.URL}}); err != nil {
		t.Fatal(err)
	}
	stored.SerDe, stored.Parameters["avro.schema.url"] = "org.apache.hadoop.hive.serde2.avro.AvroSerDe", files.URL+"/slow.avsc"
	f.AlterTable(stored)

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if outcome, err := f.lake.Check(ctx, CheckRequest{Contracts: f.contracts(t, names...)}); err != nil || len(outcome.Findings.Violations()) > 0 {
		t.Errorf("the file is served only once the views' source has been asked for; got %+v and %v", outcome, err)
	}
	if !served.Load() {
		t.Error("the check did not wait for the file")
	}
}
