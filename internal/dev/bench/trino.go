package main

import (
	"cmp"
	"encoding/json/v2"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"terraform-provider-recap/internal/catalog"
	"terraform-provider-recap/internal/dev/testlevel"
)

// trinoWarmUp is how long Trino repeats each job, and then once more, before it is timed, so that the JVM has compiled it.
const trinoWarmUp = 45 * time.Second

// trino is a running server on a lake. Its times include no CLI and no start-up.
type trino struct {
	bench    *bench
	database string
	input    io.Writer
	output   io.Reader
	stop     func()
}

func (b *bench) startTrino(l lake) trino {
	// A lake without files gets a closed port, so that Trino cannot contact AWS.
	s3Endpoint := cmp.Or(l.s3Endpoint, "http://127.0.0.1:1")
	command := exec.Command(b.tool("python"), getPeerPath("with_trino.py"), strings.Replace(l.url, "thrift+hms:", "thrift:", 1), s3Endpoint)
	command.Env = append(os.Environ(),
		"PYTHONPATH="+filepath.Join(testlevel.Root(), "internal", "dev", "writers", "engines"),
		"AWS_EC2_METADATA_DISABLED=true",
	)
	command.Stderr = os.Stderr
	input, err := command.StdinPipe()
	b.check(err)
	output, err := command.StdoutPipe()
	b.check(err)
	b.check(command.Start())
	return trino{b, l.database, input, output, func() {
		b.check(input.Close())
		b.check(command.Wait())
	}}
}

// listColumns lists the columns of the whole database, which must include those of the tables.
func (t trino) listColumns(tables []catalog.Table) *contender {
	columnCount := 0
	for _, table := range tables {
		columnCount += len(table.Columns)
	}
	statement := fmt.Sprintf("SELECT table_name, column_name, data_type FROM information_schema.columns WHERE table_schema = '%s'", t.database)
	return t.prepare("A running Trino lists `information_schema.columns`", []string{statement}, columnCount)
}

// readRows reads one row of each table, as the contract tools that use an engine do.
func (t trino) readRows(tables []catalog.Table) *contender {
	statements := make([]string, len(tables))
	for i, table := range tables {
		statements[i] = fmt.Sprintf("SELECT * FROM %s.%s LIMIT 1", t.database, table.Name)
	}
	return t.prepare(fmt.Sprintf("A running Trino reads one row of each of the %d Parquet tables, on eight threads", len(tables)), statements, len(tables))
}

// prepare warms Trino up on the statements, and returns a contender that runs them.
func (t trino) prepare(name string, statements []string, minRowCount int) *contender {
	request, err := json.Marshal(statements)
	t.bench.check(err)
	run := func() {
		_, err := fmt.Fprintf(t.input, "%s\n", request)
		t.bench.check(err)
		var rowCount int
		if _, err := fmt.Fscanln(t.output, &rowCount); err != nil || rowCount < minRowCount {
			t.bench.t.Fatalf("%s: got %d rows, expected at least %d (error: %v)", name, rowCount, minRowCount, err)
		}
	}
	repeatFor(trinoWarmUp, run)
	return direct(name, run)
}
